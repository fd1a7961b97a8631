import time

import pytest


def test_unrelated_raise_under_an_if(kiln, shelf):
    for _ in range(50):  # expect: poll-never-fails
        if kiln.hot:
            break
        time.sleep(0.01)
    if shelf.errors:
        raise RuntimeError("cracked")


def test_flag_decides_on_a_raise(kiln):
    is_hot = False
    for _ in range(50):
        if kiln.hot:
            is_hot = True
            break
        time.sleep(0.01)
    if not is_hot:
        raise TimeoutError


def test_next_step_needs_the_condition(kiln, shelf):
    for _ in range(50):
        if kiln.cold:
            break
        time.sleep(0.01)
    shelf.unload()


def test_running_out_only_skips(kiln):
    for _ in range(50):
        if kiln.hot:
            break
        time.sleep(0.01)
    else:
        pytest.skip("the kiln is slow today")


def became_hot(kiln):
    for _ in range(50):
        if kiln.hot:
            return True
        time.sleep(0.01)
    return False


def test_poll_whose_verdict_is_asserted_is_left_alone(kiln):
    assert became_hot(kiln)


def became_cold(kiln):
    for _ in range(50):  # expect: poll-never-fails
        if kiln.cold:
            return True
        time.sleep(0.01)
    return False


def test_poll_whose_verdict_is_dropped_is_reported(kiln):
    became_cold(kiln)
