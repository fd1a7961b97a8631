import asyncio
import subprocess
import time
import unittest
from unittest.mock import patch

import gevent
import pytest
import reactivex
from tornado import gen

SETTLE = 0.1 * 2
NO_TIME = 0


@pytest.fixture
def server():
    process = subprocess.Popen(["serve"])
    time.sleep(1)  # expect: sleep-as-wait
    yield process
    process.terminate()
    time.sleep(1)


async def test_named_lengths(mill):
    mill.start()
    await asyncio.sleep(NO_TIME)
    assert mill.turning
    mill.load()
    await asyncio.sleep(SETTLE)  # expect: sleep-as-wait
    assert mill.flour == 3


def test_gevent(mill):
    mill.start()
    gevent.sleep(0.1)  # expect: sleep-as-wait
    assert mill.turning


async def test_tornado_and_timer(mill):
    mill.start()
    await gen.sleep(0.1)  # expect: sleep-as-wait
    assert mill.turning
    mill.load()
    await reactivex.timer(0.1)  # expect: sleep-as-wait
    assert mill.flour


async def test_before_cancelling(mill):
    task = asyncio.create_task(mill.grind())
    await asyncio.sleep(0.05)  # expect: sleep-as-wait
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task


async def test_peer_must_be_ready(mill, farm):
    await mill.subscribe("grain")
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    await farm.publish("grain")
    assert await mill.next() == "grain"


async def test_a_slow_machine_only_helps_an_expiry(cache):
    await cache.set("k", 1, ttl=0.1)
    await asyncio.sleep(0.2)
    assert await cache.get("k") is None


async def test_thing_goes_away(mill):
    assert mill.sacks
    mill.ship()
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    assert not mill.sacks


async def test_task_is_still_waiting(mill):
    task = asyncio.create_task(mill.grind())
    await asyncio.sleep(0.1)
    assert not task.done()
    mill.load()
    assert await task == 3


async def test_still_empty(mill):
    seen = []
    mill.on_jam(seen.append)
    await asyncio.sleep(0.1)
    assert seen == []
    assert len(seen) == 0


async def test_unchanged(mill):
    mill.stop()
    before = mill.turns
    await asyncio.sleep(0.1)
    assert mill.turns == before


async def test_said_before(mill):
    assert mill.turns == 3
    mill.stop()
    await asyncio.sleep(0.1)
    assert mill.turns == 3


async def test_spaced_stimuli(mill):
    for sack in range(3):
        mill.load(sack)
        await asyncio.sleep(0.01)
    mill.tap()
    await asyncio.sleep(0.01)
    mill.tap()
    assert mill.taps == 2


@pytest.mark.looptime
async def test_virtual_loop(mill):
    mill.start()
    await asyncio.sleep(60)
    assert mill.turning


async def test_patched_sleep(mill):
    with patch("asyncio.sleep"):
        mill.start()
        await asyncio.sleep(60)
    assert mill.turning


class SlowMill:
    async def grind(self):
        self.started = True
        await asyncio.sleep(0.1)
        return 3


async def test_fake_simulates_work():
    assert await SlowMill().grind() == 3


def test_scenario_under_run(mill):
    async def scenario():
        mill.start()
        await asyncio.sleep(0.1)  # expect: sleep-as-wait
        assert mill.turning
    asyncio.run(scenario())


class MillTest(unittest.TestCase):
    def setUp(self):
        self.mill = start_mill()
        time.sleep(0.5)  # expect: sleep-as-wait

    def tearDown(self):
        self.mill.stop()
        time.sleep(0.5)

    def test_turns(self):
        self.mill.load()
        time.sleep(0.5)  # expect: sleep-as-wait
        self.assertEqual(self.mill.flour, 3)


async def test_never_reached(mill):
    mill.start_soon(mill.cancel_all)
    await asyncio.sleep(1)
    pytest.fail("not cancelled")


async def test_state_stays_after_a_poll(mill):
    while len(mill.sacks) > 1:
        await asyncio.sleep(0.01)
    await asyncio.sleep(0.2)
    assert len(mill.sacks) == 1


async def test_read_waits_by_itself(mill):
    mill.start()
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    message = await mill.receive()
    assert message == "started"


async def test_whatever_the_comment_says(mill):
    mill.start()
    # Outlast the first timeout on purpose.
    await asyncio.sleep(0.2)  # expect: sleep-as-wait
    assert mill.turns == 1


async def test_flag_shows_that_it_was_cut_short(mill):
    finished = False
    with mill.cancelled_soon():
        await asyncio.sleep(1)
        finished = True
    assert mill.stopped
    assert not finished


async def test_state_stays_after_a_poll(fleet):
    fleet.retire("a")
    while len(fleet.boats) != 1:
        await asyncio.sleep(0.01)
    await asyncio.sleep(0.2)
    assert len(fleet.boats) == 1
    assert "retired" in fleet.log


async def test_step_after_a_dropped_handle(fleet):
    ticket = fleet.submit("cargo")
    del ticket
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    fleet.unload("cargo")


async def test_count_falls_after_a_dropped_handle(fleet):
    first, second = fleet.submit("a"), fleet.submit("b")
    del first
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    assert len(fleet.jobs) == 1
