"""A bound above two seconds guards against a hang, unless the work needs nearly all of it."""

import time


async def test_bound_of_two_seconds_is_reported(gate):
    began = time.monotonic()
    await gate.pass_through(timeout=30)
    assert time.monotonic() - began < 2  # expect: wall-clock-assertion


async def test_bound_of_three_seconds_is_left_alone(gate):
    began = time.monotonic()
    await gate.pass_through(timeout=30)
    assert time.monotonic() - began < 3


async def test_narrow_window_above_two_seconds_is_reported(gate):
    began = time.monotonic()
    await gate.hold(5)
    assert 5 <= time.monotonic() - began < 5.2  # expect: wall-clock-assertion


def test_deadline_of_a_poll(ferry):
    began = time.time()
    while not ferry.docked:
        assert time.time() - began < 1
        time.sleep(0.01)
