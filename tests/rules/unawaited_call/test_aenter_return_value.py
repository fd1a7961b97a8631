from unittest.mock import AsyncMock, MagicMock


async def test_aenter_return_value():
    pool = AsyncMock()
    pool.__aenter__.return_value = MagicMock()
    async with pool as conn:
        conn.send("x")
    conn.send.assert_called_once()
