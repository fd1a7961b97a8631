"""Feed a judge from aioreactive or an async iterable, in a task of its own."""

import asyncio
import inspect
import sys
from abc import ABC, abstractmethod
from contextlib import AsyncExitStack, suppress
from traceback import walk_tb
from typing import Any
from weakref import WeakValueDictionary

from . import loops
from .sources import Source
from .verdicts import Judge

_SECONDS_TO_CLOSE = 5
_END = object()

_cut_short: WeakValueDictionary[int, Any] = WeakValueDictionary()
"""By id, iterators over a generator that a check has cancelled. They only look complete."""


class Reader(Source, ABC):
    def __init__(self, stream: Any, judge: Judge) -> None:
        super().__init__(stream, judge)
        self._has_subscribed, self._has_ended = loops.Latch(), loops.Latch()
        self._error: BaseException | None = None
        judge.decided.when_set(self._has_subscribed.set)
        self._task = loops.start_task(self._run)

    @abstractmethod
    async def _read(self, cleanup: AsyncExitStack) -> None:
        """It is cancelled at the verdict, and the cleanup is not."""

    async def _run(self) -> None:
        try:
            async with AsyncExitStack() as cleanup:
                with loops.Scope() as scope:
                    self.judge.decided.when_set(scope.cancel)
                    await self._read(cleanup)
        except asyncio.CancelledError as error:
            self.judge.fail("reading the stream was cancelled", error)
        except BaseException as error:
            self._error = error
        finally:
            self.judge.abandon()
            self._has_ended.set()

    async def subscribed(self) -> None:
        await loops.settle()  # Operators such as `merge` subscribe to their sources a little later.
        await self._has_subscribed.wait(self.judge.deadline.remaining)
        if not self._has_subscribed.is_set():
            self.judge.fail("subscribing did not finish")

    async def stopped(self) -> None:
        __tracebackhide__ = True
        self.stop()
        with loops.shielded():
            await self._has_ended.wait(_SECONDS_TO_CLOSE, real=True)
        if self._error:
            raise self._error


class _AsyncObserver:
    def __init__(self, judge: Judge) -> None:
        self._judge = judge

    async def asend(self, item: object) -> None:
        self._judge.on_next(item)

    async def athrow(self, error: BaseException) -> None:
        self._judge.on_error(error)

    async def aclose(self) -> None:
        self._judge.on_completed()


class ObservableReader(Reader):
    async def _read(self, cleanup: AsyncExitStack) -> None:
        observer = _AsyncObserver(self.judge)
        wrap = getattr(sys.modules.get("aioreactive"), "AsyncAnonymousObserver", None)
        given = wrap(observer.asend, observer.athrow, observer.aclose) if wrap else observer
        try:
            subscription = await self._stream.subscribe_async(given)
        except Exception as error:
            self.judge.on_failed_subscription(error)
            return
        cleanup.push_async_callback(subscription.dispose_async)
        self._has_subscribed.set()
        await self.judge.decided.wait(None)


class IterableReader(Reader):
    async def _read(self, cleanup: AsyncExitStack) -> None:
        iterator = aiter(self._stream)
        was_closed = _was_closed(iterator)
        # Only a generator is ours to close; a channel is its own iterator, and its owner's.
        if inspect.isasyncgen(iterator):
            if iterator.ag_running:
                raise RuntimeError("another check or task is reading this async generator")
            cleanup.push_async_callback(iterator.aclose)
        self._has_subscribed.set()
        try:
            while not self.judge.is_over() and (item := await _next(iterator)) is not _END:
                was_closed = False
                self.judge.on_next(item)
                await loops.take_turn()  # A source that never waits must not starve the deadline.
        except Exception as error:
            if self.judge.decided.is_set():
                raise
            self.judge.on_error(error)
        if was_closed and not self.judge.is_over():
            raise RuntimeError(
                "this stream's async generator is already closed; give each check a new one"
            )
        self.judge.on_completed()


async def _next(iterator: Any) -> object:
    try:
        return await anext(iterator, _END)
    except Exception:
        raise
    except BaseException as cancellation:  # It ends each generator that it passes through.
        frames = (frame for frame, _ in walk_tb(cancellation.__traceback__))
        if any(frame.f_code.co_flags & inspect.CO_ASYNC_GENERATOR for frame in frames):
            with suppress(TypeError):  # Not every object can be weakly referred to.
                _cut_short[id(iterator)] = iterator
        raise


def _was_closed(iterator: object) -> bool:
    """Also if it is a new generator that wraps a closed one."""
    frame = getattr(iterator, "ag_frame", None)
    return any(
        id(it) in _cut_short or (inspect.isasyncgen(it) and it.ag_frame is None)
        for it in (iterator, *(frame.f_locals.values() if frame else ()))
    )
