"""A check that no mock has is not mended by an `await`."""

from unittest.mock import AsyncMock


async def test_made_up_check_on_an_async_mock_is_reported(tower):
    tower.ring = AsyncMock()
    await tower.strike(2)
    assert tower.ring.awaited_exactly(2)  # expect: vacuous-mock-assertion


async def test_the_product_may_have_such_a_method(tower):
    assert tower.called_by("verger")
