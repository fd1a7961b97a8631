import asyncio

from reactivex.subject import Subject


class Ferry:
    def __init__(self):
        self.docked = asyncio.Event()
        self.positions = Subject()
        self.log = []

    async def sail(self): ...
    async def is_docked(self) -> bool: ...
    def board(self) -> "asyncio.Future[None]":
        return asyncio.get_running_loop().create_future()

    def later(self):
        return asyncio.gather(self.sail())


async def test_subject_held_in_an_attribute_is_awaited():
    await Ferry().positions  # expect: await-observable
