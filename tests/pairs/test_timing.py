import asyncio
import threading
import time

from reactlint.testing import eventually
from shop import BrokenTill, SlowTill, stamp_at_the_end_of_a_second


class TestRL201:
    async def test_fails_wrongly(self):
        till = SlowTill()
        till.start()
        await asyncio.sleep(0.002)
        assert till.open

    async def test_advised_passes(self):
        till = SlowTill()
        till.start()
        async for attempt in eventually():
            with attempt:
                assert till.open


class TestRL202:
    def test_hangs(self):
        till = BrokenTill()
        while not till.open:
            time.sleep(0.01)

    async def test_advised_fails(self):
        till = BrokenTill()
        async with asyncio.timeout(0.3):
            while not till.open:
                await asyncio.sleep(0.01)


class TestRL203:
    def test_passes_wrongly(self):
        till = BrokenTill()
        for _ in range(3):
            if till.open:
                break
            time.sleep(0.01)

    def test_advised_fails(self):
        till = BrokenTill()
        for attempt in eventually(0.03):
            with attempt:
                assert till.open


class TestRL204:
    async def test_fails_wrongly(self):
        began = time.monotonic()
        await SlowTill().total()
        assert time.monotonic() - began < 0.1

    async def test_advised_passes(self):
        assert await SlowTill().total() == 3


class TestRL205:
    async def test_passes_wrongly(self):
        till = BrokenTill()
        till.start()
        await asyncio.sleep(0.001)
        assert not till.alarms

    async def test_advised_fails(self):
        till = BrokenTill()
        till.start()
        await till.cycle()
        assert not till.alarms


class TestRL206:
    async def test_fails_wrongly(self):
        assert await asyncio.wait_for(SlowTill().total(), 0.01) == 3

    async def test_advised_passes(self):
        assert await asyncio.wait_for(SlowTill().total(), 10) == 3


class TestRL207:
    def test_fails_wrongly(self):
        assert stamp_at_the_end_of_a_second() == int(time.time())

    def test_advised_passes(self):
        before = int(time.time())
        assert before <= stamp_at_the_end_of_a_second() <= time.time()


class TestRL208:
    def test_fails_wrongly(self):
        sold = []
        clerk = threading.Timer(0.5, lambda: sold.append("tea"))
        clerk.start()
        assert sold == ["tea"]

    def test_advised_passes(self):
        sold = []
        clerk = threading.Timer(0.05, lambda: sold.append("tea"))
        clerk.start()
        clerk.join(10)
        assert sold == ["tea"]
