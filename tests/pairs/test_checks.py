import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import AsyncMock

import reactivex
from reactlint.testing import should
from shop import BrokenTill


class TestRL101:
    async def test_passes_wrongly(self):
        should(BrokenTill().silence()).within(0.05).emit()

    async def test_advised_fails(self):
        await should(BrokenTill().silence()).within(0.05).emit()


class TestRL102:
    async def test_passes_wrongly(self):
        BrokenTill().close()

    async def test_advised_fails(self):
        await BrokenTill().close()


class TestRL103:
    async def test_passes_wrongly(self):
        assert BrokenTill().is_balanced()

    async def test_advised_fails(self):
        assert await BrokenTill().is_balanced()


class TestRL104:
    def test_passes_wrongly(self):
        reactivex.from_callable(BrokenTill().seal)

    def test_advised_fails(self):
        should(reactivex.from_callable(BrokenTill().seal)).complete().wait()


class TestRL105:
    def test_passes_wrongly(self):
        def check(sale):
            assert sale == 20
        BrokenTill().silence().subscribe(check)

    def test_advised_fails(self):
        assert should(BrokenTill().silence()).within(0.05).emit().wait() == 20


def check_open():
    assert BrokenTill().open


class TestRL106:
    def test_passes_wrongly(self):
        thread = threading.Thread(target=check_open)
        thread.start()
        thread.join(5)

    def test_advised_fails(self):
        with ThreadPoolExecutor() as pool:
            pool.submit(check_open).result(5)


class TestRL107:
    def test_passes_wrongly(self):
        async def scenario():
            assert await BrokenTill().total() == 3

    def test_advised_fails(self):
        async def scenario():
            assert await BrokenTill().total() == 3
        asyncio.run(scenario())


class TestRL108:
    def test_passes_wrongly(self):
        printed = AsyncMock()
        BrokenTill().print_receipt(printed)
        printed.assert_awaited_once

    def test_advised_fails(self):
        printed = AsyncMock()
        BrokenTill().print_receipt(printed)
        printed.assert_awaited_once()


class TestRL109:
    async def test_passes_wrongly(self):
        async for receipt in BrokenTill().receipts():
            assert receipt == 3

    async def test_advised_fails(self):
        assert [receipt async for receipt in BrokenTill().receipts()] == [3]
