import asyncio

import pytest


async def test_raises_is_too_broad(press):
    with pytest.raises(Exception):  # expect: misplaced-raises
        await asyncio.wait_for(press.jam(), 1)
    with pytest.raises(Exception):  # expect: misplaced-raises
        assert await press.jam()
    with pytest.raises(Exception, match="jam"):
        await asyncio.wait_for(press.jam(), 1)
    with pytest.raises(AssertionError):
        press.load()
        assert press.ready
    with pytest.raises(OSError):
        assert press.ready
        await press.jam()
    with pytest.raises(OSError):
        press.load()
        assert await press.jam()


async def test_assertion_after_the_block(feed):
    with pytest.raises(ConnectionError):
        await feed.connect()
    assert feed.closed


def assert_is_balanced(books):
    assert books.balance() == 0


def test_helper_is_expected_to_fail(books):
    with pytest.raises(Exception):
        assert_is_balanced(books)
