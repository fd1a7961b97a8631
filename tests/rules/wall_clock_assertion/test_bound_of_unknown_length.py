"""Nothing shows that such a bound is generous."""

import time


def test_dialling_is_quick(line):
    began = time.monotonic()
    line.dial()
    assert time.monotonic() - began < line.budget  # expect: wall-clock-assertion
