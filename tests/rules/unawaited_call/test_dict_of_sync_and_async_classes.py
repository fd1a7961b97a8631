class Conn:
    async def send(self): ...
class SyncConn:
    def send(self): ...
KINDS = {"sync": SyncConn, "async": Conn}
async def test_dict_of_sync_and_async_classes():
    KINDS["sync"]().send()
    await KINDS["async"]().send()
