import itertools
import threading
from unittest.mock import MagicMock

import pytest
from reactlint.testing import should
from shop import BrokenTill, Index, restock


class TestRL501:
    async def test_passes_wrongly(self):
        try:
            assert await BrokenTill().total() == 3
        except Exception as error:
            print(error)

    async def test_advised_fails(self):
        assert await BrokenTill().total() == 3


class TestRL502:
    def test_passes_wrongly(self):
        sales = []
        BrokenTill().sales().subscribe(sales.append, on_error=print)
        assert sales == [20]

    def test_advised_fails(self):
        sales, errors = [], []
        BrokenTill().sales().subscribe(sales.append, on_error=errors.append)
        assert (sales, errors) == ([20], [])


class TestRL503:
    def test_passes_wrongly(self):
        printed = threading.Event()
        BrokenTill().print_receipt(printed.set)
        printed.wait(0.3)

    def test_advised_fails(self):
        printed = threading.Event()
        BrokenTill().print_receipt(printed.set)
        assert printed.wait(0.3)


class TestRL504:
    async def test_passes_wrongly(self):
        till = BrokenTill()
        with pytest.raises(OSError):
            await till.close()
            assert till.open

    async def test_advised_fails(self):
        till = BrokenTill()
        with pytest.raises(OSError):
            await till.close()
        assert till.open


class TestRL505:
    @pytest.mark.flaky
    def test_passes_wrongly(self, works=itertools.cycle([False, True])):
        assert next(works)

    def test_advised_fails(self, works=itertools.cycle([False, True])):
        assert next(works)


class TestRL506:
    def test_passes_wrongly(self):
        assert restock(MagicMock(spec=Index))

    def test_advised_fails(self):
        assert restock(Index())
