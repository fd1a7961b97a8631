"""Twenty seconds is a hang guard in any unit."""
import time


def test_generous_bound_in_nanoseconds_is_left_alone(gate):
    began = time.monotonic_ns()
    gate.enter(timeout=120)
    assert time.monotonic_ns() - began < 20 * 10**9
