import asyncio
import gc
import weakref


async def test_cancel_is_not_joined(job):
    task = asyncio.create_task(job.run())
    ref = weakref.ref(job)
    task.cancel()
    del job
    gc.collect()  # expect: collect-before-teardown
    assert ref() is None


def test_own_variable_keeps_it_alive(make, registry):
    job = make()
    registry.hold(job)
    ref = weakref.ref(job)
    gc.collect()  # expect: collect-before-teardown
    assert ref() is not None


def test_dispose_is_synchronous(make):
    job = make()
    ref = weakref.ref(job)
    job.subscription.dispose()
    del job
    gc.collect()
    assert ref() is None
