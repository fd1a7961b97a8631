"""Code that is broken, or slow, on purpose."""

import asyncio
import threading
import time

import reactivex
from reactivex import Observable
from reactivex import operators as ops

LAG = 0.5


class BrokenTill:
    def __init__(self):
        self.open = False
        self.alarms = []

    async def total(self):
        return -1

    async def is_balanced(self):
        return False

    async def close(self):
        raise OSError("the drawer is stuck")

    def seal(self):
        raise OSError("the drawer is stuck")

    def print_receipt(self, on_done):
        pass

    def silence(self) -> Observable[int]:
        return reactivex.never()

    def sales(self) -> Observable[int]:
        return reactivex.of(3, 0).pipe(ops.map(lambda count: 60 // count))

    async def receipts(self):
        return
        yield

    def start(self):
        asyncio.get_running_loop().call_later(LAG, self.alarms.append, "late")

    async def cycle(self):
        await asyncio.sleep(2 * LAG)


class SlowTill:
    def __init__(self):
        self.open = False

    def start(self):
        asyncio.get_running_loop().call_later(LAG, setattr, self, "open", True)

    def price_later(self, subject):
        asyncio.get_running_loop().call_later(LAG, subject.on_next, 5)

    async def total(self):
        await asyncio.sleep(LAG)
        return 3

    def hold(self):
        threading.Event().wait(LAG)


class Index:
    """Queries lag, and each change is announced twice."""
    def __init__(self):
        self._items, self._indexed, self._changes = {}, {"a": 0}, reactivex.Subject()

    def put(self, key, value):
        self._items[key] = value
        self._changes.on_next(key)
        self._changes.on_next(key)

    def find(self, key):
        return [self._indexed[key]]

    def read(self, key):
        return self._items[key]

    def settle(self):
        self._indexed = dict(self._items)

    def changes(self) -> Observable[str]:
        return self._changes


def restock(index):
    """Broken on purpose: it trusts a query straight after its write."""
    index.put("b", 1)
    return index.find("b")


def stocked_index() -> Index:
    index = Index()
    getattr(index, "put")("a", 1)
    return index


def stamp_at_the_end_of_a_second():
    stamp = int(time.time())
    while int(time.time()) == stamp:
        time.sleep(0.01)
    return stamp
