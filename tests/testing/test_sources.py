"""No item is missed, and no check passes on a stream that it never saw."""

import asyncio
import queue
import sys
import threading

import anyio
import pytest
from reactivex.subject import Subject

from reactlint.testing import should


async def follow(subject):
    """Yield the items of a hot stream, to which this subscribes only when it is first read."""
    send, receive = anyio.create_memory_object_stream(100)
    with send, receive, subject.subscribe(send.send_nowait):
        async for item in receive:
            yield item


async def numbers():
    for number in range(5):
        yield number


class Delegate:
    def __init__(self, inner):
        self._inner = inner

    def __aiter__(self):
        return self

    async def __anext__(self):
        return await self._inner.__anext__()


@pytest.mark.anyio
@pytest.mark.parametrize("wrap", [lambda stream: stream, follow])
async def test_async_with_subscribes_before_the_act(wrap):
    bell = Subject()
    async with should(wrap(bell)).emit() as first:
        bell.on_next(1)
    with pytest.raises(AssertionError, match="an item arrived"):
        async with should(wrap(bell)).not_emit(0):
            bell.on_next(2)
    patient = should(wrap(bell)).within(3600).emit()
    with pytest.raises(KeyError):
        async with patient:
            raise KeyError
    assert (await first, bell.observers) == (1, [])


def test_with_subscribes_before_the_act_in_a_sync_test():
    bell = Subject()
    with should(bell).emit() as first:
        threading.Timer(0.01, bell.on_next, [1]).start()
    with pytest.raises(AssertionError, match="an item arrived"), should(bell).not_emit(0):
        bell.on_next(2)
    with pytest.raises(KeyError), should(bell).within(3600).emit():
        raise KeyError
    assert (first.wait(), bell.observers) == (1, [])
    with pytest.raises(RuntimeError, match="async with"), should(numbers()).emit():
        pass


@pytest.mark.parametrize("wrap", [lambda stream: stream, follow])
@pytest.mark.parametrize("delay", [0, 0.5])
def test_the_window_covers_a_slow_act_and_what_follows_it(run_virtually, wrap, delay):
    async def main():
        bell = Subject()

        async def ring():
            await anyio.sleep(delay)
            bell.on_next("fire")

        async with anyio.create_task_group() as tasks:
            quiet = should(wrap(bell)).within(2).not_emit(1)
            await anyio.sleep(60)
            tasks.start_soon(ring) if delay else await ring()
            with pytest.raises(AssertionError, match="fire"):
                await quiet

    run_virtually(main)


@pytest.mark.parametrize("library", ["asyncio", "uvloop"])
def test_a_generator_subscribes_at_once_and_in_its_own_task(library):
    listeners, tasks = [], []

    async def scans():
        listeners.append(asyncio.Queue())
        tasks.append(asyncio.current_task())
        with anyio.move_on_after(0):  # This must not cancel the test.
            await listeners[0].get()
        yield await listeners[0].get()

    async def main():
        test = asyncio.current_task()
        sent = should(scans()).be("sent")
        assert (len(listeners), asyncio.current_task()) == (1, test)
        assert tasks != [test]
        for _ in range(2):
            listeners[0].put_nowait("sent")
        return await sent

    assert pytest.importorskip(library).run(main()) == "sent"


@pytest.mark.asyncio
async def test_under_asyncio_the_terminal_call_subscribes_at_once():
    rx = pytest.importorskip("aioreactive")
    bell, subject = Subject(), rx.AsyncSubject()
    quiet = [should(stream).not_emit(0) for stream in (follow(bell), subject)]
    heard = should(rx.pipe(subject, rx.map(str))).be("1")
    bell.on_next(1)
    await subject.asend(1)
    assert await heard == "1"
    for check in quiet:
        with pytest.raises(AssertionError, match="an item arrived"):
            await check


@pytest.mark.asyncio
async def test_async_with_waits_for_aioreactive_to_subscribe():
    rx = pytest.importorskip("aioreactive")
    subject = rx.AsyncSubject()

    class Slow:
        async def subscribe_async(self, observer):
            await asyncio.sleep(0.01)
            return await subject.subscribe_async(observer)

    for stream in (Slow(), rx.pipe(rx.never(), rx.merge(subject))):
        async with should(stream).emit() as first:
            await subject.asend(1)
        assert await first == 1


@pytest.mark.anyio
async def test_no_check_passes_without_a_subscription():
    class Stuck:
        async def subscribe_async(self, observer):
            await anyio.sleep_forever()

    class Foreign:
        def subscribe(self, topic):
            pass

    with pytest.raises(AssertionError, match="subscribing did not finish"):
        await should(Stuck()).within(0.01).not_emit(0)
    with pytest.raises(AssertionError, match="subscribing raised TypeError"):
        await should(Foreign()).error()


@pytest.mark.anyio
@pytest.mark.parametrize(
    "wrap", [lambda stream: stream, lambda stream: (item async for item in stream)]
)
@pytest.mark.parametrize(
    "terminal", [lambda check: check.not_emit(0), lambda check: check.complete()]
)
async def test_a_generator_that_a_check_closed_is_refused(wrap, terminal):
    stream = numbers()
    await should(stream).emit()
    with pytest.raises(RuntimeError, match="already closed"):
        await terminal(should(wrap(stream)))


@pytest.mark.anyio
async def test_an_iterator_whose_generator_a_check_cancelled_is_refused():
    stream = Delegate(follow(Subject()))
    await should(stream).not_emit(0)
    with pytest.raises(RuntimeError, match="already closed"):
        await should(stream).not_emit(0)


@pytest.mark.anyio
async def test_two_checks_cannot_share_a_generator():
    bell = Subject()
    stream = follow(bell)
    async with should(stream).be(1):
        with pytest.raises(RuntimeError, match="another check"):
            await should(stream).error()
        bell.on_next(1)


@pytest.mark.anyio
async def test_a_channel_serves_one_check_after_another():
    send, receive = anyio.create_memory_object_stream(2)
    with send, receive:
        await should(receive).not_emit(0)
        send.send_nowait(1)
        send.send_nowait(2)
        assert [await should(receive).emit(), await should(receive).emit()] == [1, 2]
        send.close()
        await should(receive).complete()


@pytest.mark.anyio
async def test_a_generators_failed_cleanup_is_raised():
    async def leaky():
        try:
            yield 1
        finally:
            await anyio.sleep(0.001)
            raise OSError("cleanup")

    with pytest.raises(OSError, match="cleanup"):
        await should(leaky()).emit()


@pytest.mark.asyncio
async def test_a_stream_that_is_cancelled_from_within_is_not_silent():
    async def doomed():
        future = asyncio.Future()
        future.cancel()
        yield await future

    with pytest.raises(AssertionError, match="cancelled"):
        await should(doomed()).not_emit(0)


@pytest.mark.anyio
async def test_a_check_that_was_closed_has_no_verdict():
    quiet = should(Subject()).not_emit(0)
    quiet.close()
    with pytest.raises(RuntimeError, match="before its verdict"):
        await quiet


each_queue = pytest.mark.parametrize("make", [asyncio.Queue, queue.Queue, queue.SimpleQueue])


@each_queue
@pytest.mark.anyio
async def test_a_queue_is_read_only_as_far_as_the_match(make, anyio_backend):
    if (make, anyio_backend) == (asyncio.Queue, "trio") and sys.version_info < (3, 10):
        pytest.skip("this queue needs an asyncio loop")
    jobs = make()
    for number in range(3):
        jobs.put_nowait(number)
    assert (await should(jobs).be(1), jobs.qsize()) == (1, 1)
    with pytest.raises(AssertionError, match="an item arrived"):
        await should(jobs).not_emit(0)
    await should(jobs).not_emit(0.01)


def test_a_queue_may_be_filled_by_a_thread():
    jobs = queue.Queue()
    threading.Timer(0.01, jobs.put, [None]).start()
    assert should(jobs).emit().wait() is None
    jobs.put(1)
    with pytest.raises(AssertionError, match="none matched"):
        should(jobs).within(0.01).be(2).wait()


def test_an_item_that_is_queued_just_before_the_deadline_counts(run_virtually):
    async def main():
        jobs = queue.Queue()

        async def produce():
            await anyio.sleep(59.999)
            jobs.put(1)

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(produce)
            return await should(jobs).within(60).emit()

    assert run_virtually(main) == 1


@pytest.mark.skipif(sys.version_info < (3, 13), reason="queues cannot be shut down")
@pytest.mark.parametrize("make", [asyncio.Queue, queue.Queue])
def test_a_queue_that_is_shut_down_has_completed(make):
    jobs = make()
    jobs.shutdown()
    assert should(jobs).complete().wait() is None
