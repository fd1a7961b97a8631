import asyncio
import time

from reactlint.testing import eventually
from shop import BrokenTill, SlowTill


class TestRL201:
    async def test_fails_wrongly(self):
        till = SlowTill()
        till.start()
        await asyncio.sleep(0.001)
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
        async with asyncio.timeout(0.05):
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
