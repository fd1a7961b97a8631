import asyncio
import inspect
import unittest
from collections.abc import Awaitable
from unittest import mock

import pytest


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


async def test_dropped_unused_and_misplaced_awaitables_are_reported():
    oven = Oven()
    oven.later()  # expect: unawaited-call
    oven.forward()  # expect: unawaited-call
    oven.start()
    Oven()
    unused = oven.heat()  # expect: unawaited-call
    used = oven.heat()
    await used
    await oven.report().celsius  # expect: unawaited-call
    await oven.report()[0]  # expect: unawaited-call
    (await oven.report()).celsius
    assert inspect.iscoroutine(oven.heat())


def test_coroutine_dropped_in_a_sync_test_is_reported():
    Oven().heat()  # expect: unawaited-call
    asyncio.run(Oven().heat())


async def test_rebound_and_shadowed_names_are_left_alone(make):
    oven = Oven()
    oven = make()
    oven.heat()
    [oven.heat() for oven in make()]


async def test_method_replaced_by_a_sync_mock_is_left_alone():
    oven = Oven()
    oven.heat = mock.Mock()
    oven.heat()


async def test_call_dropped_to_provoke_the_warning_is_left_alone():
    with pytest.warns(RuntimeWarning, match="never awaited"):
        Oven().heat()


async def test_calls_of_async_mocks_and_autospecs_must_be_awaited():
    bell = mock.AsyncMock()
    bell.ring()  # expect: unawaited-call
    bell.reset_mock()
    bell.ring.assert_not_called()
    oven = mock.create_autospec(Oven)
    oven.heat()  # expect: unawaited-call
    oven.start()
    mock.MagicMock().ring()


class OvenTest(unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self):
        self.oven = Oven()

    async def check_hot(self):
        self.assertTrue(await self.oven.report())

    async def test_async_methods_are_found_through_self(self):
        self.oven.heat()  # expect: unawaited-call
        self.check_hot()  # expect: unawaited-assertion
        self.assertTrue(self.oven.report())  # expect: awaitable-as-condition


class Timer:
    def refresh(self):
        return asyncio.shield(self._pending)


async def test_future_is_left_running():
    Timer().refresh()
    await asyncio.sleep(0)
