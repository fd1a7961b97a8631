import asyncio
import concurrent.futures
import threading

import anyio


async def test_gate_is_opened_after_the_checks(press):
    gate = asyncio.Event()
    task = asyncio.create_task(press.run(gate))
    assert press.is_busy
    gate.set()
    await asyncio.gather(task, return_exceptions=True)


def test_future_is_joined_after_the_checks(press, pool):
    job = pool.submit(press.run)
    assert press.is_busy
    concurrent.futures.wait([job], timeout=5)


def test_worker_is_released_after_the_checks(press):
    gate, done = threading.Event(), threading.Event()
    press.start(gate, done.set)
    assert press.is_busy
    gate.set()
    done.wait(5)


def test_new_work_starts_after_the_checks(press):
    done = threading.Event()
    assert press.is_idle
    press.start(done.set)
    done.wait(5)  # expect: ignored-wait-result


async def test_new_work_is_gathered_after_the_checks(press):
    assert press.is_idle
    await asyncio.gather(press.run(), press.run(), return_exceptions=True)  # expect: ignored-wait-result


async def test_unrelated_raise_after_the_scope(press, shelf):
    with anyio.move_on_after(5):  # expect: ignored-wait-result
        assert await press.run()
    if shelf.errors:
        raise RuntimeError("torn")


async def test_flag_shows_that_the_scope_ended(press):
    has_ended = False
    with anyio.move_on_after(5):
        assert await press.run()
        has_ended = True
    if not has_ended:
        raise TimeoutError
