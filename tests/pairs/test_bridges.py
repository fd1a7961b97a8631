import time

from reactivex import operators as ops
from reactivex.subject import BehaviorSubject, Subject
from reactlint.testing import eventually, should
from shop import BrokenTill, SlowTill


class TestRL301:
    async def test_hangs(self):
        await BrokenTill().silence().pipe(ops.to_future())

    async def test_advised_fails(self):
        await should(BrokenTill().silence()).within(0.05).emit()


class TestRL302:
    async def test_hangs(self):
        await BrokenTill().silence().pipe(ops.first())

    async def test_advised_fails(self):
        await should(BrokenTill().silence()).within(0.05).emit()


class TestRL303:
    async def test_hangs(self):
        await BrokenTill().silence()

    async def test_advised_fails(self):
        await should(BrokenTill().silence()).within(0.05).complete()


class TestRL304:
    async def test_fails_wrongly(self):
        till = SlowTill()
        till.start()
        time.sleep(0.6)
        assert till.open

    async def test_advised_passes(self):
        till = SlowTill()
        till.start()
        async for attempt in eventually():
            with attempt:
                assert till.open


class TestRL305:
    async def test_fails_wrongly(self):
        price = BehaviorSubject(3)
        SlowTill().price_later(price)
        assert await should(price).emit() == 5

    async def test_advised_passes(self):
        price = BehaviorSubject(3)
        SlowTill().price_later(price)
        await should(price).be(5)


class TestRL306:
    async def test_fails_wrongly(self):
        bell = Subject()
        bell.on_next("ring")
        await should(bell).within(0.05).be("ring")

    async def test_advised_passes(self):
        bell = Subject()
        heard = should(bell).be("ring")
        bell.on_next("ring")
        await heard
