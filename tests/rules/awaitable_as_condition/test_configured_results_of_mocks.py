"""What a mock returns is another mock only while nothing has chosen a result."""

from unittest.mock import AsyncMock, MagicMock, Mock

import pytest


@pytest.fixture
def courier():
    courier = AsyncMock()
    courier.get.return_value = Mock()
    return courier


async def test_result_is_set_in_a_fixture(courier):
    reply = await courier.get("/")
    assert reply.json()


async def test_result_is_given_to_the_constructor():
    fetch = AsyncMock(return_value=Mock())
    assert (await fetch()).json()


async def test_member_of_the_result_is_replaced():
    post = AsyncMock()
    post.return_value.json = Mock()
    reply = await post()
    assert reply.json()


async def test_entered_child_is_configured():
    pool = MagicMock()
    pool.acquire.return_value.__aenter__.return_value = Mock()
    async with pool.acquire() as link:
        assert link.ping()


async def test_entered_child_is_left_as_it_is():
    pool = MagicMock()
    async with pool.acquire() as link:
        assert link.ping()  # expect: awaitable-as-condition


async def test_result_is_used_on_the_spot():
    client = AsyncMock()
    assert (await client.put("/")).json()  # expect: awaitable-as-condition
