import asyncio
from collections.abc import Awaitable


class Oven:
    async def heat(self): ...
    async def report(self): ...
    def later(self) -> Awaitable[None]: ...
    def start(self):
        return asyncio.create_task(self.heat())

    def forward(self):
        return self.heat()

    def __await__(self):
        return self.heat().__await__()


async def test_coroutines_events_and_uncalled_methods_are_always_true():
    oven, done = Oven(), asyncio.Event()
    assert oven.heat()  # expect: awaitable-as-condition
    assert oven.heat() is not None  # expect: awaitable-as-condition
    assert all(it.heat() for it in [oven])  # expect: awaitable-as-condition
    assert done  # expect: awaitable-as-condition
    assert not oven.heat()
    assert oven.heat() is True
    while oven.report():  # expect: awaitable-as-condition
        break
    task = oven.start()
    assert task.done  # expect: awaitable-as-condition
    assert await oven.heat()
