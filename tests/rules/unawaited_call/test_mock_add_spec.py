from unittest.mock import AsyncMock


class SyncConn:
    def send(self): ...
async def test_a():
    m = AsyncMock()
    m.mock_add_spec(SyncConn)
    m.send()
