import asyncio

import reactivex
import rx
import rx.operators
from reactivex import Observable, compose
from reactivex import operators as ops


async def test_fluent_bridges_are_reported(tides: Observable):
    await tides.to_future()  # expect: to-future-bridge
    await tides.first()  # expect: first-bridge
    await tides.map(str).take(1)  # expect: first-bridge
    await tides.take(2)  # expect: await-observable
    tides.run()  # expect: blocking-wait


def test_functional_forms_of_first_are_reported(tides):
    tides.pipe(ops.first_or_default(None, 0)).run()  # expect: first-bridge
    reactivex.pipe(tides, ops.first()).run()  # expect: first-bridge
    compose(ops.map(str), ops.first())(tides).run()  # expect: first-bridge
    rx.pipe(rx.operators.first())(tides).run()  # expect: first-bridge
    tides.pipe(ops.to_list()).run()


async def test_literal_sources_are_left_alone():
    assert await reactivex.of(1, 2).pipe(ops.first()) == 1
    assert await reactivex.just(1) == 1
    assert await rx.from_iterable([1]).pipe(rx.operators.to_list()) == [1]


async def test_awaited_stream_is_reported_only_without_a_deadline(tides: Observable):
    await asyncio.wait_for(tides, 5)
    await tides.pipe(ops.first(lambda height: height > 2), ops.timeout(5))
    await tides.pipe(ops.first(lambda height: height > 2))  # expect: first-bridge
    async with asyncio.timeout(5):
        await tides.pipe(ops.to_list())
    stored = tides.pipe(ops.first())
    await stored  # expect: first-bridge
