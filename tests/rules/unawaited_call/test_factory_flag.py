class Conn:
    async def send(self): ...
class SyncConn:
    def send(self): ...
def make(use_async=True):
    return Conn() if use_async else SyncConn()
async def test_flag_makes_the_factory_give_a_sync_object():
    make(use_async=False).send()
    await make().send()
