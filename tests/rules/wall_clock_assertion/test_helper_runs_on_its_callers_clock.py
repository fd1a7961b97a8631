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
def test_frozen(sorter):
    load_quickly(sorter)
    sort_quickly(sorter)


def test_real(sorter):
    load_quickly(sorter)
