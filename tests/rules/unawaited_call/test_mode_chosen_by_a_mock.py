"""An object that is given an async mock says nothing of one that is given a plain mock."""

from unittest.mock import AsyncMock, Mock

from bells import Bell


async def test_object_given_an_async_mock_is_awaited():
    listener = AsyncMock()
    bell = Bell(listener)
    await bell.ring()


async def test_object_given_a_plain_mock_is_left_alone():
    listener = Mock()
    bell = Bell(listener)
    bell.ring()


async def test_another_object_given_an_async_mock_must_be_awaited():
    listener = AsyncMock()
    bell = Bell(listener)
    bell.ring()  # expect: unawaited-call
