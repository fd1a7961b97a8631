from unittest.mock import AsyncMock, Mock


async def test_a():
    w = AsyncMock(**{"is_closing": Mock(return_value=True)})
    assert w.is_closing()
