import aioreactive
import reactivex
from reactivex import operators as ops


class Counting:
    def __init__(self):
        self.seen = []

    def on_next(self, price):
        assert price > 0
        self.seen.append(price)


class Strict(reactivex.abc.ObserverBase):
    def on_completed(self):
        assert self.total == 3  # expect: assert-in-callback


class Stricter(Strict):
    pass


class Listener(aioreactive.AsyncObserver):
    async def asend(self, price):
        assert price > 0  # expect: assert-in-callback


def test_the_observer_is_proved_called(market):
    observer = Counting()
    market.ticks.pipe(ops.map(float)).subscribe(observer)
    assert observer.seen == [1]


def test_assertion_in_an_inherited_observer_method_is_lost(market):
    market.ticks.pipe(ops.map(float)).subscribe(observer=Stricter())


async def test_assertion_in_an_async_observer_is_lost():
    await aioreactive.single(1).subscribe_async(Listener())


def test_assertion_in_a_subscriber_of_to_async_is_lost(market):
    def check(price):
        assert price > 0  # expect: assert-in-callback

    reactivex.to_async(market.quote)("tin").subscribe(check)


def test_one_subscription_is_one_fault(market):
    def on_next(price):
        assert price > 0  # expect: assert-in-callback

    def on_error(error):
        assert False

    def on_completed():
        assert True

    market.ticks.pipe(ops.map(float)).subscribe(on_next, on_error, on_completed)
