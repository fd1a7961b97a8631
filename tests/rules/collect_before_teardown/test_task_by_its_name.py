"""Cancelling a task only starts its end."""

import gc
import weakref


async def test_job_is_released(make_job, worker_task):
    job = make_job()
    ref = weakref.ref(job)
    worker_task.cancel()
    del job
    gc.collect()  # expect: collect-before-teardown
    assert ref() is None
