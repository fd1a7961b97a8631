"""Nothing shows that such a bound is generous."""

import time


def test_bound_of_unknown_length_is_reported(line):
    began = time.monotonic()
    line.dial()
    assert time.monotonic() - began < line.budget  # expect: wall-clock-assertion
