import asyncio
import gc
import itertools
import random
import subprocess
import sys
import threading

import anyio
import pytest
import reactivex
from reactivex import operators as ops
from reactivex.disposable import Disposable
from reactivex.subject import Subject

from reactlint.testing import should

BRIEF = 0.05


async def generate(*items, then=None):
    for item in items:
        yield item
    if isinstance(then, Exception):
        raise then
    if then == "hang":
        await anyio.sleep_forever()


def observe(*items, then=None):
    ending = {None: reactivex.empty(), "hang": reactivex.never()}.get(then) or reactivex.throw(then)
    return reactivex.concat(reactivex.of(*items), ending)


@pytest.fixture(params=[generate, observe])
def stream(request):
    return request.param


@pytest.mark.anyio
async def test_each_terminal_call_returns_its_result(stream):
    error = KeyError("k")
    assert await should(stream(0, 1)).emit() == 0
    assert await should(stream(1, 2, then="hang")).match(lambda item: item > 1) == 2
    assert await should(stream(1, None)).be(None) is None
    assert await should(stream(1)).complete() is None
    assert await should(stream(then="hang")).not_emit(BRIEF) is None
    assert await should(stream(1, then=error)).error(LookupError) is error


@pytest.mark.parametrize(
    ("items", "then", "terminal", "message"),
    [
        (
            [],
            "hang",
            lambda check: check.emit(),
            "expected an item within 0.05 s, but nothing arrived",
        ),
        (
            range(9),
            "hang",
            lambda check: check.be(-1),
            r"(?s)none matched; 9 item.*\+0\.\d+ s  0.*3 more.*  8$",
        ),
        ([1], None, lambda check: check.be(2), "completed early"),
        ([1], "hang", lambda check: check.complete(), "did not end"),
        ([1], "hang", lambda check: check.not_emit(5), "an item arrived"),
        ([], None, lambda check: check.error(KeyError), "completed early"),
    ],
)
def test_failures_are_told_apart(run_virtually, stream, items, then, terminal, message):
    async def main():
        await terminal(should(stream(*items, then=then)).within(BRIEF))

    with pytest.raises(AssertionError, match=message):
        run_virtually(main)


@pytest.mark.anyio
@pytest.mark.parametrize(
    "terminal",
    [
        lambda check: check.emit(),
        lambda check: check.not_emit(5),
        lambda check: check.error(KeyError),
    ],
)
async def test_a_streams_error_is_chained(stream, terminal):
    error = TimeoutError("the stream's own")
    with pytest.raises(AssertionError, match="errored") as raised:
        await terminal(should(stream(then=error)))
    assert raised.value.__cause__ is error


@pytest.mark.anyio
async def test_a_predicate_that_raises_fails_the_test(stream):
    with pytest.raises(AssertionError, match="predicate raised") as raised:
        await should(stream(0, 1)).match(lambda item: 1 / item)
    assert isinstance(raised.value.__cause__, ZeroDivisionError)


def test_wait_blocks_in_a_sync_test(stream):
    assert should(stream(1, 2)).be(2).wait() == 2
    with pytest.raises(AssertionError, match="nothing arrived"):
        should(stream(then="hang")).within(BRIEF).emit().wait()


@pytest.mark.anyio
async def test_an_endless_source_meets_the_verdict_and_the_deadline(stream):
    async def numbers():
        for number in itertools.count():
            yield number

    def endless():
        return numbers() if stream is generate else reactivex.from_iterable(itertools.count())

    assert await should(endless()).be(3) == 3
    with pytest.raises(AssertionError, match="expected -1"):
        await should(endless()).within(BRIEF).be(-1)


@pytest.mark.anyio
async def test_subscribing_before_the_act_loses_nothing_and_a_thread_wakes_the_waiter():
    bell = Subject()
    first, second = should(bell).be(1), should(bell).within(3600).be(2)
    bell.on_next(1)
    threading.Timer(0.01, bell.on_next, [2]).start()
    assert (await first, await second, bell.observers) == (1, 2, [])


@pytest.mark.anyio
async def test_cancellation_disposes_of_the_subscription():
    bell, closed = Subject(), []

    async def feed():
        try:
            yield 1
            await anyio.sleep_forever()
        finally:
            closed.append(True)

    for source in (bell, feed()):
        with anyio.CancelScope() as scope:
            async with should(source).be(2):
                scope.cancel()
        assert scope.cancelled_caught
    assert (bell.observers, closed) == ([], [True])


@pytest.mark.asyncio
async def test_a_task_that_is_cancelled_before_it_starts_disposes():
    bell = Subject()
    task = asyncio.create_task(should(bell).emit())
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert bell.observers == []


@pytest.mark.asyncio
async def test_should_reads_and_unsubscribes_from_aioreactive():
    rx = pytest.importorskip("aioreactive")
    assert await should(rx.from_iterable([1, 2])).be(2) == 2
    subject = rx.AsyncSubject()
    with pytest.raises(AssertionError, match="nothing arrived"):
        await should(subject).within(BRIEF).emit()
    assert subject._observers == []


def test_a_dropped_assertion_warns_and_a_wrong_argument_raises():
    bell = Subject()
    with pytest.warns(RuntimeWarning, match="never awaited"):
        should(bell).emit()
        gc.collect()
    assert bell.observers == []
    with pytest.raises(TypeError, match="observable or an async iterable"):
        should([1]).emit().wait()
    with pytest.raises(TypeError, match="sync function"):
        should(bell).match(anyio.sleep).wait()


@pytest.mark.anyio
async def test_emitting_threads_lose_no_item_and_leak_no_subscription():
    rng, live = random.Random(5), set()

    def counted(subject):
        def subscribe(*_):
            live.add(token := object())
            return Disposable(lambda: live.remove(token))

        return reactivex.using(subscribe, lambda _: subject)

    for _ in range(60):
        subject = Subject()
        items = rng.sample(range(1000), 24)
        waits = [should(counted(subject)).be(item) for item in items]
        everything = should(counted(subject).pipe(ops.take(24), ops.to_set())).emit()
        lock = threading.Lock()

        def emit(share, subject=subject, lock=lock):
            for item in share:
                with lock:  # The Rx contract: one signal at a time.
                    subject.on_next(item)

        threads = [threading.Thread(target=emit, args=[items[at::4]]) for at in range(4)]
        for thread in threads:
            thread.start()
        assert [await wait for wait in waits] == items
        assert await everything == set(items)
        for thread in threads:
            await anyio.to_thread.run_sync(thread.join)
        assert (live, subject.observers) == (set(), [])


def test_importing_the_waits_loads_neither_the_linter_nor_rxpy():
    script = "import reactlint.testing, sys; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    foreign = ("libcst", "click", "rich", "reactivex", "trio", "reactlint.")
    assert [
        name for name in loaded if name.startswith(foreign) and "reactlint.testing" not in name
    ] == []
