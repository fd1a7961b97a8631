"""Of two items of one list, the later is out of sight; a skipped test cannot flake."""

import time

import pytest


def test_lower_bound_on_listed_stamps_is_left_alone(metronome):
    stamps = [time.monotonic() for _ in metronome.ticks(3)]
    assert stamps[-1] - stamps[0] >= 0.2


@pytest.mark.skip(reason="too slow on old machines")
def test_bound_in_a_skipped_test_is_left_alone(metronome):
    began = time.monotonic()
    metronome.tock()
    assert time.monotonic() - began < 0.1
