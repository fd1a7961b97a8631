import asyncio
import concurrent.futures
import threading
import time


async def test_result_wait_and_join_block_unless_sent_to_a_thread(harbour):
    pool, docked = concurrent.futures.ThreadPoolExecutor(), threading.Event()
    pool.submit(harbour.dredge).result()  # expect: blocking-wait
    await harbour.moor(on_done=docked.set)
    assert docked.wait(5)  # expect: blocking-wait
    pilot = threading.Thread(target=harbour.guide)
    pilot.start()
    pilot.join()  # expect: blocking-wait
    await asyncio.to_thread(time.sleep, 0.1)
    await asyncio.to_thread(lambda: time.sleep(0.1))
    ", ".join(["a"])


async def test_result_of_finished_work_does_not_block(harbour):
    job = concurrent.futures.ThreadPoolExecutor().submit(harbour.dredge)
    await asyncio.wrap_future(job)
    assert job.result()
    task = asyncio.create_task(harbour.moor())
    await task
    try:
        assert task.result()
    finally:
        time.sleep(0.1)


async def test_future_that_other_code_completes(dock):
    berth = concurrent.futures.Future()
    dock.reserve(berth)
    assert berth.result(5) == 3


def unload_in_a_thread(dock):
    crane = threading.Thread(target=dock.unload)
    crane.start()
    crane.join()


async def test_helper_joins_its_own_thread(dock):
    unload_in_a_thread(dock)
    assert dock.is_clear
