import asyncio
import inspect
import unittest
from collections.abc import Awaitable
from unittest import mock

import aioreactive as rx
import anyio
import httpx
import pytest
import redis.asyncio as redis
import trio
from playwright.async_api import Page
from playwright.sync_api import expect as sync_expect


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


async def test_standard_library():
    lock, queue, loop = asyncio.Lock(), asyncio.Queue(), asyncio.get_running_loop()
    lock.acquire()  # expect: unawaited-call
    queue.put(1)  # expect: unawaited-call
    queue.put_nowait(1)
    asyncio.gather(queue.get())  # expect: unawaited-call
    asyncio.wait_for(queue.join(), 1)  # expect: unawaited-call
    asyncio.to_thread(print)  # expect: unawaited-call
    loop.run_in_executor(None, print)  # expect: unawaited-call
    asyncio.create_task(queue.get())
    reader, writer = await asyncio.open_connection()
    writer.write(b"x")
    writer.drain()  # expect: unawaited-call


async def test_other_libraries(page: Page):
    anyio.sleep(1)  # expect: unawaited-call
    trio.sleep(1)  # expect: unawaited-call
    send, receive = anyio.create_memory_object_stream[int](1)
    send.send(1)  # expect: unawaited-call
    send.send_nowait(1)
    async with httpx.AsyncClient() as client:
        client.get("/")  # expect: unawaited-call
    httpx.Client().get("/")
    page.locator("a").click()  # expect: unawaited-call
    sync_expect(page).to_have_title("x")
    subject = rx.AsyncSubject()
    subject.subscribe_async(rx.AsyncAnonymousObserver())  # expect: unawaited-call
    subject.asend(1)  # expect: unawaited-call


async def test_redis_pipeline():
    client = redis.from_url("redis://")
    client.set("a", 1)  # expect: unawaited-call
    async with client.pipeline() as pipe:
        await pipe.set("a", 1)
        pipe.set("b", 2)
        pipe.execute()  # expect: unawaited-call


async def test_project_code():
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


def test_in_a_sync_test():
    Oven().heat()  # expect: unawaited-call
    asyncio.run(Oven().heat())


async def test_rebinding_and_shadowing(make):
    oven = Oven()
    oven = make()
    oven.heat()
    [oven.heat() for oven in make()]


async def test_patched_method():
    oven = Oven()
    oven.heat = mock.Mock()
    oven.heat()


async def test_warning_is_provoked():
    with pytest.warns(RuntimeWarning, match="never awaited"):
        Oven().heat()


async def test_mocks():
    bell = mock.AsyncMock()
    bell.ring()  # expect: unawaited-call
    bell.reset_mock()
    bell.ring.assert_not_called()
    oven = mock.create_autospec(Oven)
    oven.heat()  # expect: unawaited-call
    oven.start()
    mock.MagicMock().ring()


async def test_evidence(client, other):
    client.flush()  # expect: unawaited-call
    other.flush()
    client.prepare()


async def test_the_evidence(client):
    await client.flush()


def test_sync_mode_of_the_same_api(client):
    client.flush()


class OvenTest(unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self):
        self.oven = Oven()

    async def check_hot(self):
        self.assertTrue(await self.oven.report())

    async def test_attributes(self):
        self.oven.heat()  # expect: unawaited-call
        self.check_hot()  # expect: unawaited-assertion
        self.assertTrue(self.oven.report())  # expect: awaitable-as-condition


async def test_evidence_under_raises(client):
    await client.send(1)
    with pytest.raises(ConnectionError):
        client.send(2)
    with pytest.raises(BrokenPipeError):
        await client.flush(3)
    with pytest.raises(ConnectionError):
        client.flush(4)  # expect: unawaited-call
    with pytest.raises(TypeError):
        client.send()


class Timer:
    def refresh(self):
        return asyncio.shield(self._pending)


async def test_future_is_left_running():
    Timer().refresh()
    await asyncio.sleep(0)
