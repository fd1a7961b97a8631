import time

from freezegun import freeze_time


def sort_quickly(sorter):
    began = time.monotonic()
    sorter.sort()
    assert time.monotonic() - began < 0.1


def load_quickly(sorter):
    began = time.monotonic()
    sorter.load()
    assert time.monotonic() - began < 0.1  # expect: wall-clock-assertion


@freeze_time("2020-01-01")
def test_helper_called_only_on_a_frozen_clock_is_left_alone(sorter):
    load_quickly(sorter)
    sort_quickly(sorter)


def test_helper_also_called_on_the_real_clock_is_reported(sorter):
    load_quickly(sorter)
