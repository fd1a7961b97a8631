import gc
import weakref
from concurrent.futures import ThreadPoolExecutor


def test_collects_while_the_worker_runs(make_job):
    job, pool = make_job(), ThreadPoolExecutor()
    ref = weakref.ref(job)
    pool.submit(job.run)
    pool.shutdown(wait=False)
    del job
    gc.collect()  # expect: collect-before-teardown
    assert ref() is None


def test_collects_after_the_worker_ends(make_job):
    job, pool = make_job(), ThreadPoolExecutor()
    ref = weakref.ref(job)
    pool.submit(job.run)
    pool.shutdown(wait=True)
    del job
    gc.collect()
    assert ref() is None
