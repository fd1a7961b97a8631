import asyncio
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from unittest.mock import patch

import pytest
import reactivex
from reactivex import operators as ops
from reactivex.scheduler import NewThreadScheduler


def hold_on(ready):
    while not ready():
        time.sleep(0.01)


def settle():
    time.sleep(0.5)


def in_a_thread(function):
    return lambda *given: threading.Thread(target=function, args=given).start()


@in_a_thread
def nap():
    time.sleep(0.5)


@pytest.fixture
async def lit(kiln):
    await kiln.light()
    time.sleep(0.5)  # expect: blocking-wait
    yield kiln


async def test_a_window_with_a_stopped_loop(kiln):
    kiln.ignite()
    time.sleep(0.5)  # expect: blocking-wait
    assert not kiln.alarms


async def test_a_guess_in_a_helper(kiln):
    await kiln.fire()
    settle()  # expect: blocking-wait
    assert kiln.hot


async def test_a_decorated_helper_may_run_elsewhere(kiln):
    await kiln.fire()
    nap()
    assert kiln.hot


async def test_a_task_is_starved(kiln, tasks):
    tasks.start_soon(kiln.heat)
    time.sleep(0.5)  # expect: blocking-wait
    assert await kiln.is_hot()


async def test_the_check_gives_the_loop_its_turn(kiln):
    await kiln.fire()
    time.sleep(0.5)  # expect: sleep-as-wait
    assert await kiln.is_hot()


async def test_the_sleep_is_patched(kiln):
    with patch("time.sleep"):
        kiln.ignite()
        time.sleep(5)
        assert kiln.hot


async def test_sync_sleep_in_a_poll_blocks(kiln):
    while not kiln.ready.is_set():
        time.sleep(0.01)  # expect: blocking-wait
    while not await kiln.is_hot():
        time.sleep(0.01)  # expect: blocking-wait
    while kiln.describe() != "ready":
        time.sleep(1)  # expect: blocking-wait
    hold_on(lambda: kiln.describe())  # expect: blocking-wait


async def test_sync_sleep_between_retries_of_an_await_blocks(kiln):
    while True:
        try:
            return await kiln.connect()
        except OSError:
            time.sleep(0.1)  # expect: blocking-wait


async def prepare(kiln):
    await kiln.connect()
    time.sleep(0.1)  # expect: blocking-wait


async def reset(kiln):
    await kiln.disconnect()
    time.sleep(0.1)  # expect: blocking-wait


async def test_join_blocks_only_if_the_thread_needs_the_loop(kiln):
    loop = asyncio.get_running_loop()

    def ask():
        asyncio.run_coroutine_threadsafe(kiln.heat(), loop).result()

    def count():
        kiln.tally += 1

    asker, counter = threading.Thread(target=ask), threading.Thread(target=count)
    counter.start()
    counter.join()
    asker.start()
    asker.join()  # expect: blocking-wait


async def test_a_thread_is_tidied_away(kiln):
    stoker = threading.Thread(target=kiln.stoke)
    stoker.start()
    await kiln.finish()
    stoker.join()


async def test_result_of_unrelated_or_finished_jobs_is_left_alone(kiln, scales):
    await kiln.light()
    ProcessPoolExecutor().submit(kiln.model).result()
    ThreadPoolExecutor().submit(scales.weigh).result()
    job = ThreadPoolExecutor().submit(kiln.stoke)
    job.result(0)
    await asyncio.wrap_future(job)
    job.result()


async def test_a_loop_of_another_thread(kiln):
    asyncio.run_coroutine_threadsafe(kiln.heat(), kiln.own_loop).result()


async def test_event_wait_blocks_only_if_the_loop_must_set_it(kiln):
    rung, started = threading.Event(), threading.Event()

    def on_ring():
        rung.set()

    def work():
        started.set()

    await kiln.listen(on_ring)
    assert rung.wait(5)  # expect: blocking-wait
    await asyncio.to_thread(work)
    assert started.wait(5)


async def test_a_task_of_the_tests_own(kiln):
    async def stoke():
        while not kiln.hot:
            time.sleep(0.1)  # expect: blocking-wait

    await asyncio.create_task(stoke())


async def test_a_nested_function_for_a_thread(kiln):
    def watch():
        hold_on(lambda: kiln.hot)

    await asyncio.to_thread(watch)


async def test_streams_that_need_no_loop(kiln):
    reactivex.of(1).run()
    kiln.readings.pipe(ops.subscribe_on(NewThreadScheduler())).run()
