"""A test that is marked to run alone is a benchmark."""

import time

import pytest


@pytest.mark.serial
def test_sorting_is_quick(sorter):
    began = time.monotonic()
    sorter.sort()
    assert time.monotonic() - began < 0.1


@pytest.mark.xdist_group("timing")
def test_loading_is_quick(mill):
    began = time.perf_counter()
    mill.load()
    assert time.perf_counter() - began < 1
