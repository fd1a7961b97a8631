import time


class Timer:
    def __enter__(self):
        self.laps = []
        self.start = time.monotonic()
        return self

    def __exit__(self, *error):
        self.end = time.monotonic()
        self.interval = self.end - self.start
