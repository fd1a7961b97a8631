from unittest.mock import AsyncMock, Mock


async def test_mock_configured_by_star_kwargs():
    w = AsyncMock(**{"is_closing": Mock(return_value=True)})
    assert w.is_closing()
