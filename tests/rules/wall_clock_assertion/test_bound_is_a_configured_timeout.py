"""A bound that is the code's own timeout shows only that the timeout was not waited out."""

import time


def test_refusal_comes_before_the_timeout(line):
    began = time.monotonic()
    line.dial()
    assert time.monotonic() - began < line.connect_timeout


def test_dialling_is_quick(line):
    began = time.monotonic()
    line.dial()
    assert time.monotonic() - began < line.budget  # expect: wall-clock-assertion
