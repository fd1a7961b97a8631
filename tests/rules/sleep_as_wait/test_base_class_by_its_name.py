"""A class with no test of its own is a test class by its name, and otherwise a fake."""

import time


class KilnTestMixin:
    def light(self):
        self.kiln.start()
        time.sleep(1)  # expect: sleep-as-wait


class SlowKiln:
    def light(self):
        self.burner.start()
        time.sleep(1)
