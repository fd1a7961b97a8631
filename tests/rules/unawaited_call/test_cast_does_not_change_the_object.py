from typing import cast
class Conn:
    async def send(self): ...
class SyncConn:
    def send(self): ...
def test_cast_does_not_change_the_object():
    c = cast(Conn, SyncConn())
    c.send()
