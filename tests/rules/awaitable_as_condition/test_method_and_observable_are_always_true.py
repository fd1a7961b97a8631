import asyncio

from reactivex import operators as ops
from reactivex.subject import Subject


async def test_uncalled_is_set_and_an_observable_are_always_true():
    ready, ticks = asyncio.Event(), Subject()
    assert ready.is_set  # expect: awaitable-as-condition
    assert ticks.pipe(ops.contains(1))  # expect: awaitable-as-condition
    assert not ready.is_set()
