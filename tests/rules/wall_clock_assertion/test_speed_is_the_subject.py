import time


class TestSortingPerformance:
    def test_bound_in_a_performance_class_is_left_alone(self, sorter):
        began = time.monotonic()
        sorter.sort(1000)
        assert time.monotonic() - began < 0.1


class TestSorting:
    def test_same_bound_in_an_ordinary_class_is_reported(self, sorter):
        began = time.monotonic()
        sorter.sort(1000)
        assert time.monotonic() - began < 0.1  # expect: wall-clock-assertion
