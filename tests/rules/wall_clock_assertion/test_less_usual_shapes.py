import asyncio
import time
import unittest
from datetime import datetime, timedelta

from reactivex.subject import Subject


class Ferry:
    def __init__(self):
        self.docked = asyncio.Event()
        self.positions = Subject()
        self.log = []

    async def sail(self): ...
    async def is_docked(self) -> bool: ...
    def board(self) -> "asyncio.Future[None]":
        return asyncio.get_running_loop().create_future()

    def later(self):
        return asyncio.gather(self.sail())


def test_datetime_bound(ferry):
    began = datetime.now()
    ferry.run()
    assert datetime.now() - began < timedelta(milliseconds=500)  # expect: wall-clock-assertion


def test_deadline_guard(ferry):
    began = time.time()
    while not ferry.docked:
        assert time.time() - began < 5
        time.sleep(0.01)


class FerryTest(unittest.IsolatedAsyncioTestCase):
    async def test_elapsed(self):
        began = time.monotonic()
        await Ferry().sail()
        elapsed = time.monotonic() - began
        self.assertLess(elapsed, 0.5)  # expect: wall-clock-assertion
        self.assertGreater(elapsed, 0.1)

    async def test_assertion_after_the_raise(self):
        ferry = Ferry()
        with self.assertRaises(OSError):
            await ferry.sail()
            self.assertEqual(ferry.log, [])  # expect: misplaced-raises
