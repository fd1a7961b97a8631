class Conn:
    async def send(self): ...
class SyncConn:
    def send(self): ...
conn = Conn()
def setup_module():
    global conn
    conn = SyncConn()
def test_global_rebound_to_a_sync_object_is_left_alone():
    conn.send()
