import time

import reactivex
from reactivex import operators as ops


def test_building_is_lazy():
    subscribed = [False]

    def subscribe(observer, scheduler):
        subscribed[0] = True

    source = reactivex.create(subscribe)
    source.pipe(ops.share())
    assert not subscribed[0]


def test_building_does_not_block(vault):
    start = time.monotonic()
    vault.coins.pipe(ops.first())
    elapsed = time.monotonic() - start
    assert elapsed < 5  # may: wall-clock-assertion


def test_a_later_step_is_what_is_checked(vault):
    vault.coins.pipe(ops.do_action(vault.bell))  # expect: unsubscribed-observable
    vault.deposit(1)
    vault.bell.assert_called_once()


def test_factories(vault):
    reactivex.to_async(vault.seal)()
    reactivex.from_callback(vault.seal)()  # expect: unsubscribed-observable
