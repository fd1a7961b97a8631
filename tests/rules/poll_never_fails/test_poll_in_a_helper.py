import time
import unittest

import pytest


def settle(mill):
    for _ in range(50):
        if mill.turning:
            break
        time.sleep(0.01)


def cool(mill):
    for _ in range(50):  # expect: poll-never-fails
        if mill.cold:
            break
        time.sleep(0.01)


def ensure_gone(mill):
    mill.delete("sack")
    for _ in range(50):
        if not mill.sacks:
            break
        time.sleep(0.01)


@pytest.fixture
def running(mill):
    for _ in range(50):
        if mill.turning:
            break
        time.sleep(0.01)
    yield mill
    ensure_gone(mill)


def test_polling_helper_is_left_alone_if_its_caller_asserts(mill):
    settle(mill)
    assert mill.turning


def test_polling_helper_is_reported_if_its_caller_asserts_nothing(mill):
    cool(mill)


class MillTest(unittest.TestCase):
    def setUp(self):
        self.warm_up()

    def warm_up(self):
        for _ in range(50):
            if self.mill.warm:
                break
            time.sleep(0.01)
