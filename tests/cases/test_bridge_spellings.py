import asyncio
import concurrent.futures
import threading
import time

import reactivex
import rx
import rx.operators
from reactivex import Observable, compose
from reactivex import operators as ops
from reactivex.scheduler import NewThreadScheduler
from reactivex.scheduler.eventloop import AsyncIOThreadSafeScheduler
from reactivex.subject import BehaviorSubject, Subject
from reactlint.testing import should


async def test_fluent(tides: Observable):
    await tides.to_future()  # expect: to-future-bridge
    await tides.first()  # expect: first-bridge
    await tides.map(str).take(1)  # expect: first-bridge
    await tides.take(2)  # expect: await-observable
    tides.run()  # expect: blocking-wait


def test_functional(tides):
    tides.pipe(ops.first_or_default(None, 0)).run()  # expect: first-bridge
    reactivex.pipe(tides, ops.first()).run()  # expect: first-bridge
    compose(ops.map(str), ops.first())(tides).run()  # expect: first-bridge
    rx.pipe(rx.operators.first())(tides).run()  # expect: first-bridge
    tides.pipe(ops.to_list()).run()


async def test_literal_sources():
    assert await reactivex.of(1, 2).pipe(ops.first()) == 1
    assert await reactivex.just(1) == 1
    assert await rx.from_iterable([1]).pipe(rx.operators.to_list()) == [1]


async def test_deadlines(tides: Observable):
    await asyncio.wait_for(tides, 5)
    await tides.pipe(ops.first(lambda height: height > 2), ops.timeout(5))
    await tides.pipe(ops.first(lambda height: height > 2))  # expect: first-bridge
    async with asyncio.timeout(5):
        await tides.pipe(ops.to_list())
    stored = tides.pipe(ops.first())
    await stored  # expect: first-bridge


async def test_other_thread(tides: Observable):
    await asyncio.wait_for(tides.pipe(ops.observe_on(NewThreadScheduler())), 5)  # expect: await-observable
    safe = AsyncIOThreadSafeScheduler(asyncio.get_running_loop())
    await asyncio.wait_for(tides.pipe(ops.observe_on(NewThreadScheduler()), ops.observe_on(safe)), 5)


async def test_thread_feeds_the_subject():
    tides = Subject()
    threading.Timer(0.1, lambda: tides.on_completed()).start()
    await asyncio.wait_for(tides, 5)  # expect: await-observable


async def test_other_to_future(promise):
    await promise.to_future()


async def test_blocking(harbour):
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


async def test_finished_work(harbour):
    job = concurrent.futures.ThreadPoolExecutor().submit(harbour.dredge)
    await asyncio.wrap_future(job)
    assert job.result()
    task = asyncio.create_task(harbour.moor())
    await task
    try:
        assert task.result()
    finally:
        time.sleep(0.1)


async def test_first_emission_wins(harbour):
    depth = BehaviorSubject(3)
    harbour.dredge_soon(depth)
    assert await depth.pipe(ops.first()) == 5  # expect: first-emission


async def test_initial_value():
    depth = BehaviorSubject(3)
    assert await should(depth).emit() == 3


async def test_synchronous_update():
    depth = BehaviorSubject(3)
    depth.on_next(5)
    assert await should(depth).emit() == 5


async def test_pipeline_is_no_subscription():
    bell = Subject()
    rung = asyncio.ensure_future(bell.pipe(ops.take(2)))
    bell.on_next(1)  # expect: late-subscription
    await asyncio.wait_for(rung, 5)


def test_the_loss_itself():
    bell, heard = Subject(), []
    bell.on_next("early")
    bell.subscribe(heard.append)
    bell.on_next("late")
    assert heard == ["late"]


async def test_subject_is_handed_over(harbour):
    bell = Subject()
    harbour.listen(bell)
    bell.on_next(1)
    await should(bell).complete()


def test_muted_source(tides):
    heights = []
    tides.pipe(ops.catch(reactivex.empty())).subscribe(heights.append)  # expect: swallowed-stream-error
    assert heights == []


def test_catch_falls_back():
    heights = []
    reactivex.throw(OSError()).pipe(ops.catch(reactivex.just(0))).subscribe(heights.append)
    assert heights == [0]
