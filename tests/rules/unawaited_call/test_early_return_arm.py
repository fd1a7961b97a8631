import pytest


class Conn:
    async def send(self): ...
class SyncConn:
    def send(self): ...
@pytest.fixture(params=["sync", "async"])
def mode(request):
    return request.param
@pytest.fixture
def conn(mode):
    return {"sync": SyncConn, "async": Conn}[mode]()
async def test_early_return_arm(conn, mode):
    if mode == "sync":
        conn.send()
        return
    await conn.send()
