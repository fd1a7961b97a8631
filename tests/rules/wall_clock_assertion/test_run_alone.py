"""A test that is marked to run alone is a benchmark."""

import time

import pytest


@pytest.mark.serial
def test_bound_under_a_serial_mark_is_left_alone(sorter):
    began = time.monotonic()
    sorter.sort()
    assert time.monotonic() - began < 0.1


@pytest.mark.xdist_group("timing")
def test_bound_under_an_xdist_group_is_left_alone(mill):
    began = time.perf_counter()
    mill.load()
    assert time.perf_counter() - began < 1
