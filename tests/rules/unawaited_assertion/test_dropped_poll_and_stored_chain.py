import asyncio

import pytest
from reactivex.subject import Subject

from reactlint import testing
from reactlint.testing import should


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


async def wait_until(condition):
    for _ in range(100):
        if condition():
            return
        await asyncio.sleep(0.01)
    raise AssertionError("never")


async def test_poll_helper_is_dropped():
    ferry = Ferry()
    wait_until(lambda: ferry.log)  # expect: unawaited-assertion
    ferry.docked.wait()  # expect: unawaited-call
    ferry.later()  # expect: unawaited-call
    ferry.board()  # expect: unawaited-call
    assert ferry.docked.is_set  # expect: awaitable-as-condition
    if not ferry.is_docked():  # expect: awaitable-as-condition
        pytest.skip("at sea")


async def test_module_spelling_and_stored_chain():
    ferry = Ferry()
    testing.should(ferry.positions).emit()  # expect: unawaited-assertion
    chain = should(ferry.positions).within(1)
    chain.emit()  # expect: unawaited-assertion
    check = should(ferry.positions).be(1)
    return await check
