import time


class Timer:
    def __enter__(self):
        self.t0 = time.perf_counter()
        return self
    def __exit__(self, *a):
        self.elapsed = time.perf_counter() - self.t0
def test_timer_context(svc):
    with Timer() as t:
        svc.stop()
    assert t.elapsed < 0.1  # expect: wall-clock-assertion
