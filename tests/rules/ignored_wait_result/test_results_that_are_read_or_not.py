import asyncio
import concurrent.futures
import threading

import anyio


async def test_result_of_asyncio_wait_is_dropped(press):
    tasks = [asyncio.create_task(press.run()) for _ in range(2)]
    await asyncio.wait(tasks, timeout=1)  # expect: ignored-wait-result


async def test_asyncio_wait_is_left_alone_if_the_tasks_are_read(press):
    tasks = [asyncio.create_task(press.run()) for _ in range(2)]
    await asyncio.wait(tasks)
    for task in tasks:
        task.result()


async def test_results_are_only_counted(press):
    results = await asyncio.gather(press.run(), press.run(), return_exceptions=True)  # expect: ignored-wait-result
    assert len(results) == 2


async def test_cancelled_tasks_are_joined(press):
    task = asyncio.create_task(press.run())
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)


def test_result_of_futures_wait_is_dropped(press):
    with concurrent.futures.ThreadPoolExecutor() as pool:
        concurrent.futures.wait([pool.submit(press.run)])  # expect: ignored-wait-result


def test_event_is_checked_afterwards(press):
    done = threading.Event()
    press.start(done.set)
    done.wait(1)
    assert done.is_set()


async def test_move_on_after_is_left_alone_if_its_scope_is_checked(press):
    with anyio.move_on_after(1) as scope:
        assert await press.run()
    assert not scope.cancelled_caught
