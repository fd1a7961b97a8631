import pytest


class Conn:
    async def send(self): ...
class SyncConn:
    def send(self): ...
@pytest.mark.parametrize("c", [SyncConn(), Conn()])
async def test_match_arm_narrows_to_the_sync_class(c):
    match c:
        case SyncConn():
            c.send()
        case Conn():
            await c.send()
