class Conn:
    async def send(self): ...
class SyncConn:
    def send(self): ...
KINDS = {"sync": SyncConn, "async": Conn}
async def test_a():
    KINDS["sync"]().send()
    await KINDS["async"]().send()
