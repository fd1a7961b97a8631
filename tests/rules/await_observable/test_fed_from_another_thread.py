import asyncio
import threading

from reactivex import Observable
from reactivex import operators as ops
from reactivex.scheduler import NewThreadScheduler
from reactivex.scheduler.eventloop import AsyncIOThreadSafeScheduler
from reactivex.subject import Subject


async def test_stream_from_another_thread_needs_a_thread_safe_scheduler(tides: Observable):
    await asyncio.wait_for(tides.pipe(ops.observe_on(NewThreadScheduler())), 5)  # expect: await-observable
    safe = AsyncIOThreadSafeScheduler(asyncio.get_running_loop())
    await asyncio.wait_for(tides.pipe(ops.observe_on(NewThreadScheduler()), ops.observe_on(safe)), 5)


async def test_thread_feeds_the_subject():
    tides = Subject()
    threading.Timer(0.1, lambda: tides.on_completed()).start()
    await asyncio.wait_for(tides, 5)  # expect: await-observable
