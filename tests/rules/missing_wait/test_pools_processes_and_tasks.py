"""Pools, tasks and processes return at once too; whatever may wait in between is trusted."""

import asyncio
import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor


def test_effect_of_a_pool_job_is_asserted_with_no_wait():
    filed = []
    pool = ThreadPoolExecutor()
    pool.submit(lambda: filed.append("a"))
    assert filed == ["a"]  # expect: missing-wait


def test_reading_the_jobs_result_is_a_wait():
    filed = []
    ThreadPoolExecutor().submit(lambda: filed.append("a")).result(10)
    assert filed == ["a"]


def test_process_is_asserted_dead_right_after_kill(grind):
    worker = multiprocessing.Process(target=grind)
    worker.start()
    worker.kill()
    assert not worker.is_alive()  # expect: missing-wait


def test_asserting_that_nothing_has_happened_needs_no_wait(gate):
    filed = []
    threading.Thread(target=lambda: filed.append(gate.wait(10))).start()
    assert filed == []


def test_an_unknown_step_may_wait(office):
    filed = []
    threading.Thread(target=lambda: filed.append("a")).start()
    office.settle()
    assert filed == ["a"]


async def test_an_eager_task_has_run_by_itself():
    asyncio.get_running_loop().set_task_factory(asyncio.eager_task_factory)
    filed = []

    async def file():
        filed.append("a")

    task = asyncio.create_task(file())
    assert filed == ["a"]
    await task
