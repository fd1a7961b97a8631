import inspect
from asyncio import iscoroutinefunction


class Sluice:
    async def shut(self): ...


async def test_call_after_the_async_arm_returns_is_left_alone():
    sluice = Sluice()
    if iscoroutinefunction(sluice.shut):
        await sluice.shut()
        return
    sluice.shut()


async def test_stored_answer_of_the_check_also_narrows():
    sluice = Sluice()
    answer = inspect.iscoroutinefunction(sluice.shut)
    if not answer:
        sluice.shut()


async def test_await_in_a_conditional_expression(lock):
    await lock.drain() if iscoroutinefunction(lock.drain) else None


async def test_guarded_await_is_no_evidence(lock):
    lock.drain()


async def test_call_dropped_in_the_async_arm_is_reported():
    sluice = Sluice()
    if iscoroutinefunction(sluice.shut):
        sluice.shut()  # expect: unawaited-call


async def test_check_of_something_else(handler):
    sluice = Sluice()
    if not iscoroutinefunction(handler):
        sluice.shut()  # expect: unawaited-call
