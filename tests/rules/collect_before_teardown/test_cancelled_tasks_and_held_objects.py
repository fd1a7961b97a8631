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


def test_collect_after_a_synchronous_dispose_is_left_alone(make):
    job = make()
    ref = weakref.ref(job)
    job.subscription.dispose()
    del job
    gc.collect()
    assert ref() is None


async def test_loop_has_had_its_turn(job):
    task = asyncio.create_task(job.run())
    ref = weakref.ref(job)
    task.cancel()
    del job, task
    await asyncio.sleep(0)
    gc.collect()
    assert ref() is None


def test_lives_until_it_is_let_go(make):
    job = make()
    ref = weakref.ref(job)
    gc.collect()
    assert ref() is not None
    del job
    gc.collect()
    assert ref() is None


def test_collected_in_a_polled_function(job, pool, wait_until):
    ref = weakref.ref(job)

    def is_gone():
        pool.shutdown(wait=False)
        gc.collect()
        assert ref() is None

    wait_until(is_gone)


async def test_close_is_only_started(make_pump):
    pump = make_pump()
    reference = weakref.ref(pump)
    asyncio.create_task(pump.close())
    del pump
    gc.collect()  # expect: collect-before-teardown
    assert reference() is None


def test_reference_to_an_attribute(station):
    reference = weakref.ref(station.pump)
    station.replace_pump()
    gc.collect()
    assert station.is_open
    assert reference() is None
