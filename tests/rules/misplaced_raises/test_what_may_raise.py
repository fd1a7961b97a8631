import asyncio

import pytest

from reactlint.testing import should


async def test_raises_is_left_alone_if_another_step_may_raise(feed):
    with pytest.raises(KeyError):
        async with should(feed.items).emit():
            await feed.publish("unknown")
    with pytest.raises(KeyError):
        await should(feed.items).emit()
        feed.lookup("unknown")


def test_the_act_raises_in_a_sync_test(feed):
    with pytest.raises(KeyError), should(feed.items).emit():
        feed.publish("unknown")


async def test_nothing_else_can_raise(feed):
    with pytest.raises(KeyError):  # expect: misplaced-raises
        feed.drop()
        await should(feed.items).emit()


async def test_dead_assertion_is_reported_unless_it_is_a_placeholder(feed):
    with pytest.raises(OSError):
        item = await feed.read()
        assert item == 1  # expect: misplaced-raises
    with pytest.raises(OSError):
        await feed.read()
        assert True
    with pytest.raises(Exception):
        await feed.read()
        assert False is False


async def test_one_assertion_can_move(feed):
    with pytest.raises(OSError):
        item = await feed.read()
        assert item == 1  # expect: misplaced-raises
        assert feed.closed


def test_the_error_is_unpacked_too_early(feed):
    with pytest.raises(OSError) as caught:
        feed.open()
        message = str(caught.value)
        assert "busy" in message  # expect: misplaced-raises


async def test_a_timeout_is_named(feed):
    with pytest.raises((TimeoutError, Exception)):
        await asyncio.wait_for(feed.read(), 1)


async def test_the_effect_is_asserted(feed):
    with pytest.raises(Exception):  # expect: misplaced-raises
        await asyncio.wait_for(feed.read(), 1)
    assert feed.attempts == 1
