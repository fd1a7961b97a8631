class SyncConn:
    def send(self): ...
class Conn:
    def __new__(cls, sync=False):
        return SyncConn() if sync else super().__new__(cls)
    async def send(self): ...
def test_dunder_new_returns_a_sync_class():
    Conn(sync=True).send()
