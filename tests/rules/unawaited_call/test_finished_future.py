"""A method that has done its work may still give a future, for callers that await it."""

import asyncio


def finished() -> "asyncio.Future[None]":
    future = asyncio.get_running_loop().create_future()
    future.set_result(None)
    return future


class Lazy:
    def __getattribute__(self, name):
        return object.__getattribute__(self, name)


class Line(Lazy):
    def close(self) -> "asyncio.Future[None]":
        self.is_open = False
        return finished()

    async def send(self):
        pass


async def test_finished_future_may_be_dropped_but_a_coroutine_may_not():
    line = Line()
    line.send()  # expect: unawaited-call
    line.close()
    assert not line.is_open
