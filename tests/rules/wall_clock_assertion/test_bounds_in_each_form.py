"""The terms of a bound can stand in any order, and in any unit."""

import asyncio
import time
import unittest
from datetime import datetime, timedelta

import pytest


def test_bound_given_as_a_timedelta_is_reported(ferry):
    began = datetime.now()
    ferry.run()
    assert datetime.now() - began < timedelta(milliseconds=500)  # expect: wall-clock-assertion


def test_bound_in_milliseconds_is_converted_to_seconds(ferry):
    began = time.monotonic()
    ferry.run()
    assert 1000 * (time.monotonic() - began) < 500  # expect: wall-clock-assertion
    assert (time.monotonic() - began) * 1000 < 5000


async def test_approx_is_reported_only_with_a_narrow_tolerance(mill):
    loop = asyncio.get_running_loop()
    start = loop.time()
    await mill.grind()
    assert loop.time() - start == pytest.approx(0.1, abs=0.05)  # expect: wall-clock-assertion
    assert loop.time() - start == pytest.approx(0, abs=0.1)  # expect: wall-clock-assertion
    assert loop.time() - start == pytest.approx(30, rel=0.5)
    assert start <= loop.time()


class FerryTest(unittest.TestCase):
    def test_assert_less_is_reported_but_assert_greater_is_not(self):
        began = time.monotonic()
        self.ferry.sail()
        elapsed = time.monotonic() - began
        self.assertLess(elapsed, 0.5)  # expect: wall-clock-assertion
        self.assertGreater(elapsed, 0.1)


def test_product_overwrites_the_attribute(gate):
    gate.next_round = time.monotonic() - 300
    gate.catch_up()
    assert gate.next_round > time.monotonic()


def test_callback_reads_the_clock_last(gate):
    runs = []

    def run():
        runs.append(time.time())

    due = time.time() + 0.1
    gate.run_at(due, run)
    assert runs[0] >= due - 0.05


def test_approximate_with_no_tolerance(press):
    start = time.monotonic()
    press.run()
    assert time.monotonic() - start == pytest.approx(0.5)  # expect: wall-clock-assertion


def test_timedelta_of_an_unknown_length(press):
    start = datetime.now()
    press.run()
    assert datetime.now() - start < timedelta(seconds=press.limit)  # may: wall-clock-assertion


def test_time_of_another_object(press):
    start = press.now()
    press.run()
    assert press.now() - start < 0.5
