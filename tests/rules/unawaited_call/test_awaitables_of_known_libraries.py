import asyncio

import aioreactive as rx
import anyio
import httpx
import redis.asyncio as redis
import trio
from playwright.async_api import Page
from playwright.sync_api import expect as sync_expect


async def test_dropped_awaitables_of_asyncio_are_reported():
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


async def test_dropped_awaitables_of_other_libraries_are_reported(page: Page):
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


async def test_redis_pipeline_queues_commands_but_execute_must_be_awaited():
    client = redis.from_url("redis://")
    client.set("a", 1)  # expect: unawaited-call
    async with client.pipeline() as pipe:
        await pipe.set("a", 1)
        pipe.set("b", 2)
        pipe.execute()  # expect: unawaited-call
