"""Pools, tasks and processes return at once too; whatever may wait in between is trusted."""

import asyncio
import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor


def test_job_is_filed():
    filed = []
    pool = ThreadPoolExecutor()
    pool.submit(lambda: filed.append("a"))
    assert filed == ["a"]  # expect: missing-wait


def test_job_is_filed_once_its_result_is_in():
    filed = []
    ThreadPoolExecutor().submit(lambda: filed.append("a")).result(10)
    assert filed == ["a"]


def test_worker_ends(grind):
    worker = multiprocessing.Process(target=grind)
    worker.start()
    worker.kill()
    assert not worker.is_alive()  # expect: missing-wait


def test_nothing_is_filed_yet(gate):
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
