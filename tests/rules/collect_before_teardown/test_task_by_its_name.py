"""Cancelling a task only starts its end."""

import gc
import weakref


async def test_collect_right_after_cancelling_a_task_is_too_early(make_job, worker_task):
    job = make_job()
    ref = weakref.ref(job)
    worker_task.cancel()
    del job
    gc.collect()  # expect: collect-before-teardown
    assert ref() is None
