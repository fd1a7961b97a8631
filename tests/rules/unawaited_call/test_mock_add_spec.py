from unittest.mock import AsyncMock


class SyncConn:
    def send(self): ...
async def test_mock_given_a_sync_spec_later_is_left_alone():
    m = AsyncMock()
    m.mock_add_spec(SyncConn)
    m.send()
