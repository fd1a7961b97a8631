"""Half a second for a call that only looks guards against its blocking."""

import time


def test_only_looks(chute):
    began = time.monotonic()
    assert not chute.poll(0)
    assert chute.take(timeout=0) is None
    assert time.monotonic() - began < 0.5


def test_the_bound_is_tight(chute):
    began = time.monotonic()
    chute.take(timeout=0)
    assert time.monotonic() - began < 0.05  # expect: wall-clock-assertion


def test_other_work_is_timed_too(chute):
    began = time.monotonic()
    chute.fill()
    chute.take(timeout=0)
    assert time.monotonic() - began < 0.5  # expect: wall-clock-assertion
