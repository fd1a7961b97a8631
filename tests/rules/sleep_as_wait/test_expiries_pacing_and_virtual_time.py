import asyncio
from unittest.mock import patch

import pytest


async def test_a_slow_machine_only_helps_an_expiry(cache):
    await cache.set("k", 1, ttl=0.1)
    await asyncio.sleep(0.2)
    assert await cache.get("k") is None


async def test_sleeps_that_space_out_stimuli_are_left_alone(mill):
    for sack in range(3):
        mill.load(sack)
        await asyncio.sleep(0.01)
    mill.tap()
    await asyncio.sleep(0.01)
    mill.tap()
    assert mill.taps == 2


@pytest.mark.looptime
async def test_sleep_under_looptime_is_left_alone(mill):
    mill.start()
    await asyncio.sleep(60)
    assert mill.turning


async def test_patched_sleep_is_left_alone(mill):
    with patch("asyncio.sleep"):
        mill.start()
        await asyncio.sleep(60)
    assert mill.turning
