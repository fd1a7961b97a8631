import time


class Timer:
    def __enter__(self):
        self.t0 = time.perf_counter()
        return self
    def __exit__(self, *a):
        self.elapsed = time.perf_counter() - self.t0
def test_elapsed_time_from_a_context_manager_is_reported(svc):
    with Timer() as t:
        svc.stop()
    assert t.elapsed < 0.1  # expect: wall-clock-assertion
