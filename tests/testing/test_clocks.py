"""Every wait ends, and sees the work, whatever was done to the clock."""

import asyncio
import os
import queue
import selectors
import subprocess
import sys
import threading
import time
from contextlib import closing
from unittest.mock import patch

import anyio
import freezegun
import pytest
import reactivex
import time_machine
import trio.testing
from reactivex.subject import Subject

from reactlint.testing import consistently, eventually, should, until
from reactlint.testing.threads import real_time

BRIEF = 0.01
FREEZES = {
    "freezegun": lambda: freezegun.freeze_time("2020-01-01"),
    "freezegun-ticking": lambda: freezegun.freeze_time("2020-01-01", tick=True),
    "freezegun-real-asyncio": lambda: freezegun.freeze_time("2020-01-01", real_asyncio=True),
    "freezegun-stepping": lambda: freezegun.freeze_time("2020-01-01", auto_tick_seconds=15),
    "time-machine-ticking": lambda: time_machine.travel(0, tick=True),
    "time-machine": lambda: time_machine.travel(0, tick=False),
    "monotonic": lambda: patch("time.monotonic", lambda: 1.0),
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


def test_waits_end_under_a_trio_clock_that_never_jumps():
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


@pytest.mark.anyio
@pytest.mark.parametrize("tick", [False, True])
@pytest.mark.parametrize("step", [0.001, 3600])
@pytest.mark.parametrize("library", ["freezegun", "time-machine"])
async def test_a_task_that_moves_the_clock_does_not_shorten_a_window(library, step, tick):
    async def keep_moving(move):
        while True:
            move(step)
            await anyio.lowlevel.checkpoint()

    freeze = freezegun.freeze_time if library == "freezegun" else time_machine.travel
    with freeze("2020-01-01", tick=tick) as clock:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(keep_moving, clock.tick if library == "freezegun" else clock.shift)
            started = real_time()
            await until(lambda: True, hold=5 * BRIEF)
            await should(reactivex.never()).not_emit(5 * BRIEF)
            assert real_time() - started > 9 * BRIEF
            tasks.cancel_scope.cancel()


@pytest.mark.parametrize("travel", [time_machine.travel], ids=["time-machine"])
def test_moving_the_clock_does_not_shorten_a_sync_window(travel):
    with travel(0) as clock:
        started = real_time()
        for attempt in consistently(5 * BRIEF):
            with attempt:
                clock.shift(60)
        assert real_time() - started > 4 * BRIEF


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


def test_waits_follow_aioreactives_virtual_loop():
    loop = pytest.importorskip("aioreactive.testing.virtual_events").loop
    timer = pytest.importorskip("aioreactive").timer

    async def main():
        await should(timer(3600)).within(3601).emit()
        await until(lambda: loop.time() > 3700, timeout=200)

    loop.run_until_complete(main())
    loop.close()
    assert 3700 < loop.time() < 3702


@pytest.mark.parametrize("run_virtually", ["looptime", "autojump"], indirect=True)
def test_a_virtual_clock_that_stands_still_is_reported(run_virtually, monkeypatch):
    monkeypatch.setattr("reactlint.testing.deadlines.LONGEST_STANDSTILL", BRIEF)

    async def endless():
        while True:
            yield 1

    async def main():
        await should(endless()).be(2)

    with pytest.raises(RuntimeError, match="stood still"):
        run_virtually(main)


@pytest.mark.parametrize("library", ["asyncio", "uvloop"])
def test_a_real_clock_does_not_get_the_attempt_limit_of_a_virtual_one(monkeypatch, library):
    monkeypatch.setattr("reactlint.testing.runs.DEFAULT_TIMEOUT", BRIEF)
    monkeypatch.setattr("reactlint.testing.runs.SHORTEST_ATTEMPT_LIMIT", BRIEF)

    async def main():
        return await until(lambda: asyncio.sleep(5 * BRIEF, "done"), timeout=60)

    assert pytest.importorskip(library).run(main()) == "done"


def test_an_attempt_on_a_virtual_clock_cannot_wait_for_a_real_hour(monkeypatch, run_virtually):
    monkeypatch.setattr("reactlint.testing.runs.DEFAULT_TIMEOUT", BRIEF)
    monkeypatch.setattr("reactlint.testing.runs.SHORTEST_ATTEMPT_LIMIT", BRIEF)

    async def main():
        await until(anyio.Event().wait, timeout=3600)

    with pytest.raises(AssertionError, match="still waiting"):
        run_virtually(main)


def test_the_virtual_time_that_attempts_take_counts(run_virtually):
    async def main():
        with pytest.raises(AssertionError, match="still failing"):
            await until(lambda: anyio.sleep(40), timeout=60)
        return anyio.current_time()

    assert 120 <= run_virtually(main) < 122


def test_a_stall_does_not_use_up_a_virtual_deadline(monkeypatch, run_virtually):
    monkeypatch.setattr("reactlint.testing.deadlines._TIME_FOR_FIRST_JUMP", 60)

    async def main():
        bell = Subject()
        async with should(bell).within(BRIEF).emit():
            threading.Event().wait(2 * BRIEF)
            bell.on_next(1)

    run_virtually(main)


@pytest.mark.anyio
async def test_an_item_after_a_blocking_act_is_late_on_a_real_clock():
    bell = Subject()
    with pytest.raises(AssertionError, match="nothing arrived"):
        async with should(bell).within(BRIEF).emit():
            threading.Event().wait(2 * BRIEF)
            bell.on_next(1)


def test_a_blocking_wait_ends_on_a_virtual_clock(run_virtually):
    async def main():
        with pytest.raises(AssertionError, match="still failing"):
            until(bool, timeout=BRIEF).wait()

    run_virtually(main)


@pytest.mark.parametrize("settings", [{"rate": 1e6}, {"autojump_threshold": 0.002}])
def test_waits_follow_other_trio_clocks_that_move_by_themselves(settings):
    async def main():
        await should(reactivex.never()).not_emit(3600)
        return trio.current_time()

    assert trio.run(main, clock=trio.testing.MockClock(**settings)) >= 3600


def test_a_window_ends_on_a_virtual_loop_that_fires_timers_a_tick_early():
    class Selector(selectors.DefaultSelector):
        now = 0.0

        def select(self, timeout=None):
            self.now += timeout or 0
            return super().select(0)

    async def main():
        await should(silence()).not_emit(3600.0003)
        await should(queue.Queue()).not_emit(3600.0003)

    selector = Selector()
    with closing(asyncio.SelectorEventLoop(selector)) as loop:
        loop.time, loop._clock_resolution = lambda: selector.now, 0.001  # As aiotools does.
        loop.run_until_complete(main())
    assert selector.now == pytest.approx(7200, abs=0.01)


def test_a_wait_leaves_no_timer_on_a_loop_with_its_own_clock(monkeypatch):
    monkeypatch.setattr("reactlint.testing.deadlines._TIME_FOR_FIRST_JUMP", BRIEF)
    timers = []

    class Loop(asyncio.SelectorEventLoop):
        def time(self):
            return 5.0

        def call_at(self, *args, **kwargs):
            timers.append(super().call_at(*args, **kwargs))
            return timers[-1]

    with closing(Loop()) as loop:
        loop.run_until_complete(use_every_wait())
    assert {timer.cancelled() for timer in timers} == {True}


@pytest.mark.install
@pytest.mark.skipif(sys.version_info >= (3, 14), reason="old releases have no wheels for it")
@pytest.mark.parametrize("version", ["2.13.0", "2.19.0"])
def test_waits_end_under_time_machine_releases_that_patch_monotonic(tmp_path, version):
    install = ["pip", "install", "--quiet", "--target", tmp_path, f"time-machine=={version}"]
    subprocess.run([sys.executable, "-m", *install], check=True)
    tests = ["pytest", __file__, "-k", "time-machine", "-n0", "-p", "no:cacheprovider"]
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    subprocess.run([sys.executable, "-m", *tests], env=environment, check=True)
