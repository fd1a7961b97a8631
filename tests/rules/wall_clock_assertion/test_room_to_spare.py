"""A second that is mostly to spare guards against a hang."""

import time

import pytest


async def test_returns_at_once(gate):
    began = time.monotonic()
    await gate.pass_through(timeout=30)
    assert time.monotonic() - began < 1


async def test_narrow_window(gate):
    began = time.monotonic()
    await gate.hold(1)
    assert 1 <= time.monotonic() - began < 1.2  # expect: wall-clock-assertion


async def test_timeout_fires_on_time(gate):
    began = time.monotonic()
    with pytest.raises(TimeoutError):
        await gate.pass_through(timeout=0.1)
    assert time.monotonic() - began < 1.5  # expect: wall-clock-assertion


def test_next_round_is_put_off(gate):
    gate.next_round = time.monotonic() - 300
    gate.catch_up()
    assert gate.next_round > time.monotonic()


async def test_gives_up_before_its_timeout(gates):
    gate = gates.make(blocking_timeout=1)
    began = time.monotonic()
    await gate.pass_through()
    assert time.monotonic() - began < 1  # expect: wall-clock-assertion


def test_is_not_run_early(gate):
    runs = []

    def run():
        runs.append(time.time())

    due = time.time() + 0.1
    gate.run_at(due, run)
    assert runs[0] >= due - 0.05
