import asyncio

import pytest


async def test_sleep_that_must_be_cancelled_is_left_alone(mill):
    mill.start_soon(mill.cancel_all)
    await asyncio.sleep(1)
    pytest.fail("not cancelled")


async def test_flag_shows_that_it_was_cut_short(mill):
    finished = False
    with mill.cancelled_soon():
        await asyncio.sleep(1)
        finished = True
    assert mill.stopped
    assert not finished
