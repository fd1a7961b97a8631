from typing import cast
class Conn:
    async def send(self): ...
class SyncConn:
    def send(self): ...
def test_a():
    c = cast(Conn, SyncConn())
    c.send()
