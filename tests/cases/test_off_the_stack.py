import asyncio
import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor

import aioreactive
import pytest
import reactivex
from reactivex import operators as ops
from reactivex.subject import Subject


def check_dough():
    assert 1 + 1 == 2


def test_executor_jobs():
    with ThreadPoolExecutor() as pool:
        pool.submit(check_dough)  # expect: unobserved-task
        jobs = [pool.submit(check_dough) for _ in range(3)]
        for job in jobs:
            job.result()


def test_processes():
    lost = multiprocessing.Process(target=check_dough)  # expect: unobserved-task
    lost.start()
    lost.join()
    read = multiprocessing.Process(target=check_dough)
    read.start()
    read.join()
    assert read.exitcode == 0


def test_target_records_its_errors():
    errors = []
    def work():
        try:
            assert 1 == 2
        except Exception as error:
            errors.append(error)
    threading.Thread(target=work).start()
    assert not errors


def test_target_leaves_a_trace():
    passed = threading.Event()
    def work():
        assert 1 == 2
        passed.set()
    threading.Thread(target=work).start()
    assert passed.wait(5)


async def test_tasks():
    async def watch():
        assert 1 == 2
    asyncio.create_task(watch())  # expect: unobserved-task
    only_polled = asyncio.ensure_future(watch())  # expect: unobserved-task
    assert only_polled.done()
    awaited = asyncio.create_task(watch())
    await awaited
    tasks = []
    tasks.append(asyncio.create_task(watch()))
    await asyncio.gather(*tasks)
    async with asyncio.TaskGroup() as group:
        group.create_task(watch())


async def test_loop_callbacks():
    def on_done(future):
        assert future.result() == 3  # expect: assert-in-callback
    task = asyncio.create_task(asyncio.sleep(0))
    task.add_done_callback(on_done)
    await task


def test_operator_assertion_is_lost():
    def check(item):
        assert item > 0  # expect: assert-in-callback
    reactivex.of(1).pipe(ops.do_action(check)).subscribe()


def test_operator_assertion_is_run():
    def check(item):
        assert item > 0
    reactivex.of(1).pipe(ops.do_action(check)).run()


def test_callback_is_proved_called():
    seen, rolls = [], Subject()
    def check(item):
        seen.append(item)
        assert item > 0
    rolls.subscribe(check)
    rolls.on_next(1)
    assert seen == [1]


def test_narrowing_and_tripwires():
    rolls = Subject()
    def note(item):
        assert item is not None
    rolls.subscribe(note)
    rolls.subscribe(lambda _: pytest.fail("no roll is due"))


def test_other_subscribe(broker):
    def handler(message):
        assert message
    broker.subscribe("rolls", handler)


async def test_aioreactive_observer():
    async def asend(item):
        assert item == 1  # expect: assert-in-callback
    await aioreactive.single(1).subscribe_async(aioreactive.AsyncAnonymousObserver(asend))
