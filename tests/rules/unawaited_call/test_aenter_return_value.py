from unittest.mock import AsyncMock, MagicMock


async def test_sync_mock_returned_by_aenter_is_left_alone():
    pool = AsyncMock()
    pool.__aenter__.return_value = MagicMock()
    async with pool as conn:
        conn.send("x")
    conn.send.assert_called_once()
