"""Every wait ends, and sees the work, whatever was done to the clock."""

import asyncio
import queue
import threading
import time
from unittest.mock import patch

import anyio
import freezegun
import pytest
import reactivex
import time_machine
import trio.testing
from reactivex.subject import Subject

from reactlint.testing import consistently, eventually, should, until

BRIEF = 0.01
FREEZES = {
    "freezegun": lambda: freezegun.freeze_time("2020-01-01"),
    "freezegun-ticking": lambda: freezegun.freeze_time("2020-01-01", tick=True),
    "freezegun-real-asyncio": lambda: freezegun.freeze_time("2020-01-01", real_asyncio=True),
    "time-machine": lambda: time_machine.travel(0, tick=False),
    "monotonic": lambda: patch("time.monotonic", lambda: 1.0),
    "time.sleep": lambda: patch("time.sleep", side_effect=OSError),
    "asyncio.sleep": lambda: patch("asyncio.sleep", side_effect=OSError),
}
each_freeze = pytest.mark.parametrize("freeze", FREEZES.values(), ids=FREEZES)


async def silence():
    yield await anyio.Event().wait()


async def use_every_wait():
    done = threading.Event()
    threading.Timer(BRIEF, done.set).start()
    assert await until(done.is_set, hold=BRIEF)
    with pytest.raises(AssertionError, match="still failing"):
        await until(bool, timeout=BRIEF)
    for make in (reactivex.never, queue.Queue, silence):
        await should(make()).not_emit(BRIEF)
        with pytest.raises(AssertionError, match="nothing arrived"):
            await should(make()).within(BRIEF).emit()


@each_freeze
def test_sync_waits_under_a_frozen_clock(freeze):
    with freeze():
        done = threading.Event()
        threading.Timer(BRIEF, done.set).start()
        assert until(done.is_set, hold=BRIEF).wait()
        with pytest.raises(AssertionError, match="still failing"):
            until(bool, timeout=BRIEF).wait()
        for make in (reactivex.never, queue.Queue, silence):
            should(make()).not_emit(BRIEF).wait()


@each_freeze
@pytest.mark.anyio
async def test_async_waits_under_a_frozen_clock(freeze):
    with freeze():
        await use_every_wait()


def test_a_trio_clock_that_never_jumps():
    trio.run(use_every_wait, clock=trio.testing.MockClock())


def test_a_sync_wait_does_not_use_up_a_scripted_clock():
    with patch("time.monotonic", side_effect=[5]):
        until(lambda: True, hold=BRIEF).wait()
        assert time.monotonic() == 5


@pytest.mark.anyio
async def test_moving_a_frozen_clock_ends_no_wait():
    bell = Subject()
    with freezegun.freeze_time("2020-01-01") as clock:
        async with should(bell).be(1):
            clock.tick(3600)
            bell.on_next(1)
        tries = 0
        async for attempt in eventually():
            with attempt:
                clock.tick(3600)
                tries += 1
                assert tries == 4


@pytest.mark.asyncio
async def test_freezing_inside_an_attempt_does_not_cut_it_short():
    async for attempt in eventually():
        with attempt, freezegun.freeze_time("2020-01-01"):
            assert await asyncio.to_thread(int, "1") == 1


def test_windows_and_deadlines_take_virtual_time(run_virtually):
    async def main():
        async for attempt in consistently(3600):
            with attempt:
                assert anyio.current_time() < 3601
        for make in (reactivex.never, queue.Queue, silence):
            await should(make()).not_emit(3600)
        with pytest.raises(AssertionError, match="after 1 s"):
            await until(bool, timeout=1, interval=0)
        return anyio.current_time()

    assert run_virtually(main) == pytest.approx(4 * 3600 + 1)


def test_an_item_counts_up_to_the_deadline_and_no_later(run_virtually):
    async def after(seconds):
        await anyio.sleep(seconds)
        yield seconds

    async def main():
        assert await should(after(60)).within(60).emit() == 60
        late = should(after(61)).within(60).emit()
        await anyio.sleep(100)
        with pytest.raises(AssertionError, match="nothing arrived"):
            await late

    run_virtually(main)


def test_a_virtual_clock_does_not_jump_past_an_attempt_that_awaits_a_thread(run_virtually):
    async def main():
        await until(lambda: anyio.to_thread.run_sync(lambda: not threading.Event().wait(BRIEF)))
        return anyio.current_time()

    assert run_virtually(main) < 10


def test_aioreactives_virtual_loop():
    loop = pytest.importorskip("aioreactive.testing.virtual_events").loop
    timer = pytest.importorskip("aioreactive").timer

    async def main():
        await should(timer(3600)).within(3601).emit()
        await until(lambda: loop.time() > 3700, timeout=200)

    loop.run_until_complete(main())
    loop.close()
    assert 3700 < loop.time() < 3702


def test_a_virtual_clock_that_stands_still_is_reported(run_virtually, monkeypatch):
    monkeypatch.setattr("reactlint.testing.loops.LONGEST_STANDSTILL", BRIEF)

    async def endless():
        while True:
            yield 1

    async def main():
        await should(endless()).be(2)

    with pytest.raises(RuntimeError, match="stood still"):
        run_virtually(main)


@pytest.mark.asyncio
async def test_a_loop_whose_clock_is_patched_is_reported(monkeypatch):
    monkeypatch.setattr("reactlint.testing.loops.LONGEST_STANDSTILL", BRIEF)
    loop = asyncio.get_running_loop()
    with patch.object(loop, "time", return_value=5), pytest.raises(RuntimeError, match="still"):
        await until(bool)
