import asyncio
import time

import pytest
import trio
import random


async def test_sleep_before_assert_not_called_is_a_window(kiln, alarm):
    kiln.on_overheat(alarm)
    await asyncio.sleep(0.1)
    alarm.assert_not_called()


async def test_sleep_in_a_slow_fake_is_left_alone(kiln):
    async def slow_probe():
        await asyncio.sleep(0.3)
        return 20

    kiln.probe = slow_probe
    with pytest.raises(TimeoutError):
        await kiln.read(timeout=0.01)


async def test_sleep_is_meant_to_be_cut_short():
    with pytest.raises(TimeoutError):
        async with asyncio.timeout(0.01):
            await asyncio.sleep(60)


def test_sleep_that_separates_timestamps_is_left_alone(log):
    older = log.add("a")
    time.sleep(0.01)
    newer = log.add("b")
    assert older.created_at < newer.created_at


async def test_sleep_under_an_autojump_clock_is_left_alone(autojump_clock, kiln):
    kiln.fire()
    await trio.sleep(3600)
    assert kiln.hot


def test_random_pause_varies_the_order(turnstile):
    turnstile.push()
    time.sleep(random.uniform(0.1, 0.5))
    assert turnstile.count == 1


def let_the_guard_sleep(turnstile):
    turnstile.guard.sleep()


def test_helper_calls_another_kind_of_sleep(turnstile):
    turnstile.push()
    let_the_guard_sleep(turnstile)
    assert turnstile.count == 1
