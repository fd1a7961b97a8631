"""A future is under way already, so waiting for its effect is as good as waiting for it."""

import asyncio


class Radio:
    def send(self, text) -> asyncio.Future: ...

    async def call(self, text): ...


async def let_the_air_clear(radio):
    while radio.busy:
        await asyncio.sleep(0.01)


async def test_the_answer_is_received(base):
    Radio().send("hello")
    assert await base.receive() == "hello"


async def test_dropped_future_is_left_alone_if_a_helper_polls_afterwards():
    radio = Radio()
    await radio.send("one")
    await radio.send("two")
    await radio.send("three")
    radio.send("four")
    await let_the_air_clear(radio)


async def test_future_is_dropped_and_nothing_waits_for_its_effect(base):
    Radio().send("hello")  # expect: unawaited-call
    assert await base.count() == 1


async def test_a_coroutine_has_not_started(base):
    Radio().call("hello")  # expect: unawaited-call
    assert await base.receive() == "hello"
