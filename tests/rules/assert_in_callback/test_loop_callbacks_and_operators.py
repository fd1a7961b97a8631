import asyncio

import aioreactive
import pytest
import reactivex
from reactivex import operators as ops
from reactivex.subject import Subject


async def test_assertion_in_a_done_callback_is_lost():
    def on_done(future):
        assert future.result() == 3  # expect: assert-in-callback
    task = asyncio.create_task(asyncio.sleep(0))
    task.add_done_callback(on_done)
    await task


def test_operator_assertion_is_lost():
    def check(item):
        assert item > 0  # expect: assert-in-callback
    reactivex.of(1).pipe(ops.do_action(check)).subscribe()


def test_operator_assertion_is_run():
    def check(item):
        assert item > 0
    reactivex.of(1).pipe(ops.do_action(check)).run()


def test_callback_is_proved_called():
    seen, rolls = [], Subject()
    def check(item):
        seen.append(item)
        assert item > 0
    rolls.subscribe(check)
    rolls.on_next(1)
    assert seen == [1]


def test_narrowing_asserts_and_tripwires_are_left_alone():
    rolls = Subject()
    def note(item):
        assert item is not None
    rolls.subscribe(note)
    rolls.subscribe(lambda _: pytest.fail("no roll is due"))


def test_subscribe_of_an_unknown_broker_is_left_alone(broker):
    def handler(message):
        assert message
    broker.subscribe("rolls", handler)


async def test_assertion_in_an_aioreactive_observer_is_lost():
    async def asend(item):
        assert item == 1  # expect: assert-in-callback
    await aioreactive.single(1).subscribe_async(aioreactive.AsyncAnonymousObserver(asend))


async def test_done_callback_of_an_unknown_future(kiln):
    def check(firing):
        assert firing.result() == "glazed"  # expect: assert-in-callback

    firing = kiln.start_firing()
    firing.add_done_callback(check)
    await firing
