import asyncio
import contextlib
import logging
import queue
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from unittest.mock import AsyncMock, MagicMock, patch

import anyio
import pytest
import reactivex as rx
import trio
from reactivex import operators as ops
from reactivex.scheduler import ThreadPoolScheduler
from reactivex.subject import ReplaySubject, Subject
from reactivex.testing import TestScheduler
from reactlint import testing
from reactlint.testing import eventually, should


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


async def test_patched_async_mock():
    with patch("app.send", new_callable=AsyncMock) as send:
        send(1)  # expect: unawaited-call
        assert send.awaited_once  # expect: vacuous-mock-assertion
        send.assert_not_awaited  # expect: vacuous-mock-assertion
        assert send.called


async def test_dual_use_is_left_alone(cluster):
    handle = cluster.submit(1)
    assert handle.key
    cluster.submit(2)
    await cluster.submit(3)


def test_virtual_time_is_no_bridge():
    scheduler = TestScheduler()
    source = scheduler.create_hot_observable()
    results = scheduler.start(lambda: source.pipe(ops.first()))
    assert results.messages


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


def test_datetime_bound(ferry):
    began = datetime.now()
    ferry.run()
    assert datetime.now() - began < timedelta(seconds=1)  # expect: wall-clock-assertion


def test_deadline_guard(ferry):
    began = time.time()
    while not ferry.docked:
        assert time.time() - began < 5
        time.sleep(0.01)


class FerryTest(unittest.IsolatedAsyncioTestCase):
    async def test_elapsed(self):
        began = time.monotonic()
        await Ferry().sail()
        elapsed = time.monotonic() - began
        self.assertLess(elapsed, 1)  # expect: wall-clock-assertion
        self.assertGreater(elapsed, 0.1)

    async def test_assertion_after_the_raise(self):
        ferry = Ferry()
        with self.assertRaises(OSError):
            await ferry.sail()
            self.assertEqual(ferry.log, [])  # expect: misplaced-raises


async def fetch_or_default(ferry):
    try:
        return await ferry.position()
    except asyncio.TimeoutError:  # expect: swallowed-exception
        return 0


async def test_timeout_then_skip(ferry):
    try:
        await asyncio.wait_for(ferry.sail(), 1)
    except asyncio.TimeoutError:  # expect: swallowed-exception
        pytest.skip("slow")


async def test_timeout_is_passed(ferry):
    try:
        await asyncio.wait_for(ferry.sail(), 1)
    except TimeoutError:  # expect: swallowed-exception
        pass


async def test_broad_around_a_loop_of_checks(ferry):
    for leg in range(3):
        try:
            assert await ferry.position() == leg
        except Exception as error:  # expect: swallowed-exception
            logging.warning("leg %s: %s", leg, error)


async def test_errors_are_collected(ferry):
    errors = []
    try:
        await ferry.sail()
    except Exception as error:
        errors.append(error)
    assert not errors


async def test_queue_is_drained(ferry):
    inbox = queue.Queue()
    with contextlib.suppress(queue.Empty):
        while True:
            inbox.get_nowait()


@pytest.fixture
async def tidy(ferry):
    with contextlib.suppress(Exception):
        await ferry.reset()
    yield ferry
    try:
        await ferry.sail()
    except Exception:
        pass


async def test_trio_expiry(ferry):
    with trio.move_on_after(1):  # expect: ignored-wait-result
        position = await ferry.position()
        assert position == 3


def test_condition_wait(ferry):
    arrived = threading.Condition()
    with arrived:
        arrived.wait_for(lambda: ferry.docked, timeout=1)  # expect: ignored-wait-result


async def test_coroutine_from_a_thread(ferry):
    async def check():
        assert await ferry.position() == 3
    asyncio.run_coroutine_threadsafe(check(), ferry.loop)  # expect: unobserved-task


def test_timer_asserts(ferry):
    def check():
        assert ferry.docked
    threading.Timer(0.1, check).start()  # expect: unobserved-task


async def test_call_later_asserts(ferry):
    def check():
        assert ferry.docked  # expect: assert-in-callback
    asyncio.get_running_loop().call_later(0.1, check)
    await ferry.sail()


async def test_replay_gives_the_oldest(ferry):
    positions = ReplaySubject()
    ferry.track(positions)
    await ferry.sail()
    position = await positions.pipe(ops.take(1))  # expect: first-emission
    assert position == 3


def test_late_plain_subscriber():
    bell, heard = Subject(), []
    bell.on_next("ring")  # expect: late-subscription
    bell.subscribe(heard.append)
    assert heard == ["ring"]


async def test_attribute_subject():
    await Ferry().positions  # expect: await-observable


def test_logging_error_handler():
    def on_error(error):
        logging.error(error)
    seen = []
    rx.of(1).pipe(ops.map(str)).subscribe(seen.append, on_error)  # expect: swallowed-stream-error
    assert seen == ["1"]


def test_positional_lambda_assertion(ferry):
    ferry.positions.pipe(ops.take(1)).subscribe(lambda at: ferry.case.assertEqual(at, 1))  # expect: assert-in-callback


async def test_blocking_future(ferry):
    future = asyncio.run_coroutine_threadsafe(ferry.sail(), asyncio.get_running_loop())
    future.result(5)  # expect: blocking-wait


async def test_eventually_is_no_empty_stream(ferry):
    async for attempt in eventually():
        with attempt:
            assert await ferry.search("x")


def test_observable_condition():
    assert rx.of(1).pipe(ops.is_empty())  # expect: awaitable-as-condition
    assert rx.of(1).pipe(ops.is_empty()).run() is False
    with pytest.raises(ValueError):
        rx.range(-1).pipe(ops.take(-1))


async def test_poll_by_counter(ferry):
    tries = 0
    while not ferry.docked and tries < 10:  # expect: poll-never-fails
        tries += 1
        await anyio.sleep(0.01)


async def test_poll_then_unrelated_step(ferry):
    for _ in range(10):  # expect: poll-never-fails
        await anyio.sleep(0.01)
        if await ferry.position() == 3:
            break
    await ferry.close()
