import time


class TestSortingPerformance:
    def test_a_full_sack(self, sorter):
        began = time.monotonic()
        sorter.sort(1000)
        assert time.monotonic() - began < 0.1


class TestSorting:
    def test_a_full_sack(self, sorter):
        began = time.monotonic()
        sorter.sort(1000)
        assert time.monotonic() - began < 0.1  # expect: wall-clock-assertion
