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


async def test_a_helper_polls():
    radio = Radio()
    await radio.send("one")
    await radio.send("two")
    await radio.send("three")
    radio.send("four")
    await let_the_air_clear(radio)


async def test_nothing_waits(base):
    Radio().send("hello")  # expect: unawaited-call
    assert await base.count() == 1


async def test_a_coroutine_has_not_started(base):
    Radio().call("hello")  # expect: unawaited-call
    assert await base.receive() == "hello"
