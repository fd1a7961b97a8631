"""A test that is marked to run alone is a benchmark."""

import time

import pytest


@pytest.mark.serial
def test_sorting_is_quick(sorter):
    began = time.monotonic()
    sorter.sort()
    assert time.monotonic() - began < 0.1
