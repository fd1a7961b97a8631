"""An object that is given an async mock says nothing of one that is given a plain mock."""

from unittest.mock import AsyncMock, Mock

from bells import Bell


async def test_async_listener():
    listener = AsyncMock()
    bell = Bell(listener)
    await bell.ring()


async def test_sync_listener():
    listener = Mock()
    bell = Bell(listener)
    bell.ring()


async def test_async_listener_again():
    listener = AsyncMock()
    bell = Bell(listener)
    bell.ring()  # expect: unawaited-call
