"""Each fake replaces only some clocks, and some fakes let their clock run on."""

import asyncio
import time
from unittest import mock

import pytest
import time_machine
from freezegun import freeze_time


@time_machine.travel("2020-01-01", tick=False)
def test_time_machine_leaves_the_performance_counter(sorter):
    counted, began = time.perf_counter(), time.time()
    sorter.sort()
    assert time.perf_counter() - counted < 0.05  # expect: wall-clock-assertion
    assert time.time() - began < 0.05


def test_time_machine_ticks_by_default(sorter):
    with time_machine.travel("2020-01-01"):
        began = time.time()
        sorter.sort()
        assert time.time() - began < 0.05  # expect: wall-clock-assertion


@pytest.fixture
def new_year():
    with freeze_time("2020-01-01", tick=True):
        yield


def test_freezegun_is_told_to_tick(sorter, new_year):
    began = time.time()
    sorter.sort()
    assert time.time() - began < 0.05  # expect: wall-clock-assertion


@freeze_time("2020-01-01")
def test_freezegun_stops_every_clock(sorter):
    began = time.perf_counter()
    sorter.sort()
    assert time.perf_counter() - began < 0.05


def test_fake_of_the_project(sorter, fake_clock):
    began = time.monotonic()
    sorter.sort()
    assert time.monotonic() - began < 0.05


def test_only_the_patched_clock_is_fake(sorter):
    with mock.patch("time.sleep"), mock.patch("time.time", sorter.now):
        counted, began = time.perf_counter(), time.time()
        sorter.sort()
        assert time.perf_counter() - counted < 0.05  # expect: wall-clock-assertion
        assert time.time() - began < 0.05


@pytest.mark.looptime
class TestOnAVirtualLoop:
    async def test_only_the_loops_clock_is_virtual(self, sorter):
        loop = asyncio.get_running_loop()
        counted, began = time.monotonic(), loop.time()
        await sorter.sort()
        assert time.monotonic() - counted < 0.05  # expect: wall-clock-assertion
        assert loop.time() - began < 0.05

    @pytest.mark.looptime(False)
    async def test_looptime_switched_off_leaves_the_clock_real(self, sorter):
        began = asyncio.get_running_loop().time()
        sorter.start()
        await asyncio.sleep(0.1)  # expect: sleep-as-wait
        assert sorter.sorted
        assert asyncio.get_running_loop().time() - began < 0.5  # expect: wall-clock-assertion
