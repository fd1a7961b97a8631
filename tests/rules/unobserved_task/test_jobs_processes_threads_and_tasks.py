import asyncio
import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor


def check_dough():
    assert 1 + 1 == 2


def test_asserting_job_is_reported_unless_its_result_is_read():
    with ThreadPoolExecutor() as pool:
        pool.submit(check_dough)  # expect: unobserved-task
        jobs = [pool.submit(check_dough) for _ in range(3)]
        for job in jobs:
            job.result()


def test_asserting_process_is_reported_unless_its_exit_code_is_read():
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


async def test_asserting_task_is_reported_unless_it_is_awaited():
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
