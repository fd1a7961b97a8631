import asyncio
from unittest.mock import Mock

import hooks


async def test_mock_is_awaited_once_it_is_set_up(oven):
    timer = Mock()
    timer.wind()
    oven.arm(timer)
    await timer.wind()


def apply(action):
    return action()


async def test_helper_gives_what_its_argument_gives(oven):
    await apply(oven.heat)
    apply(oven.light)


async def test_call_under_another_condition(mill):
    if mill.is_remote:
        await mill.grind()
    mill.grind()


async def test_callback_chooses_the_mode():
    async def later(): ...
    def at_once(): ...

    await hooks.fire(later)
    hooks.fire(at_once)


async def test_commands_are_queued_after_multi(batch):
    await batch.incr("loaves")
    batch.multi()
    batch.incr("loaves")
    await batch.execute()


async def test_plain_function_is_awaited_elsewhere():
    from hooks import flush

    await flush()
    flush()  # expect: unawaited-call


async def test_unpacked_result_cannot_be_a_coroutine(scale):
    await scale.weigh()
    await scale.weigh()
    gross, net = scale.weigh()
    assert gross > net
