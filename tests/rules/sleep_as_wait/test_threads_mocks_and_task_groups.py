"""A check of a thread, a mock or a task depends on the sleep, unless it says that nothing came."""

import asyncio
import threading
import time
from unittest.mock import MagicMock

import reactivex as rx
import trio
from reactivex import operators as ops
from reactivex.scheduler import ThreadPoolScheduler


def test_sleep_for_a_threaded_stream():
    seen = []
    rx.of(1).pipe(ops.observe_on(ThreadPoolScheduler())).subscribe(seen.append)
    time.sleep(0.2)  # expect: sleep-as-wait
    assert seen == [1]


async def test_sleep_before_a_mock_check(ferry):
    bell = MagicMock()
    ferry.on_arrival(bell)
    ferry.cast_off()
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    bell.assert_called_once()


async def test_sleep_before_task_is_done(ferry):
    task = asyncio.create_task(ferry.sail())
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    assert task.done()


async def test_sleep_in_a_task_group(ferry):
    async with trio.open_nursery() as nursery:
        nursery.start_soon(ferry.sail)
        await trio.sleep(0.1)  # expect: sleep-as-wait
        nursery.cancel_scope.cancel()


def test_sleep_until_a_thread_ends(ferry):
    thread = threading.Thread(target=ferry.run)
    thread.start()
    ferry.stop()
    time.sleep(0.1)  # expect: sleep-as-wait
    assert not thread.is_alive()


async def test_sleep_then_queue_is_empty(ferry):
    inbox = asyncio.Queue()
    ferry.listen(inbox)
    await asyncio.sleep(0.1)
    assert inbox.empty()


async def test_sleep_then_call_count_is_zero(ferry, bell):
    ferry.cast_off()
    await asyncio.sleep(0.1)
    assert bell.call_count == 0


async def test_sleep_then_read_in_helper(ferry):
    await ferry.depart()
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    await check_position(ferry)


async def check_position(ferry):
    assert await ferry.position() == 3
