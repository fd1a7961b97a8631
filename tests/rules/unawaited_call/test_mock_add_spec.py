from unittest.mock import AsyncMock


class SyncConn:
    def send(self): ...
async def test_mock_add_spec():
    m = AsyncMock()
    m.mock_add_spec(SyncConn)
    m.send()
