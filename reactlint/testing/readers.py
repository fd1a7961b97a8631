"""Pass the signals of aioreactive or an async iterable to a judge, from a separate task."""

from __future__ import annotations

import inspect
import sys
from abc import ABC, abstractmethod
from asyncio.exceptions import CancelledError
from contextlib import AsyncExitStack, suppress
from functools import partial
from traceback import walk_tb
from typing import Any
from weakref import WeakValueDictionary

from .deadlines import wait_for
from .loops import running_loop
from .sources import Source
from .threads import Latch
from .verdicts import Judge

_SECONDS_TO_CLOSE = 5
_END = object()

_cancelled_iterators: WeakValueDictionary[int, Any] = WeakValueDictionary()
"""The iterators whose generator a check has cancelled, by id. They look as if they completed."""


class Reader(Source, ABC):
    def __init__(self, stream: Any, judge: Judge) -> None:
        super().__init__(stream, judge)
        self._has_subscribed, self._has_ended = Latch(), Latch()
        self._error: BaseException | None = None
        judge.decided.when_set(self._has_subscribed.set)
        self._loop = running_loop()
        self._task = self._loop.start_task(self._run)

    @abstractmethod
    async def _read(self, cleanup: AsyncExitStack) -> None:
        """Read the stream. This is cancelled at the verdict, and then the cleanup runs."""

    async def _run(self) -> None:
        try:
            async with AsyncExitStack() as cleanup:
                scope = self._loop.cancel_scope()
                with scope:
                    self.judge.decided.when_set(partial(self._loop.call_soon, scope.cancel))
                    await self._read(cleanup)
        except CancelledError as error:
            self.judge.fail("reading the stream was cancelled", error)
        except BaseException as error:
            self._error = error
        finally:
            self.judge.abandon()
            self._has_ended.set()

    async def wait_until_subscribed(self) -> None:
        # Operators such as `merge` subscribe to their sources a few turns later.
        await self._loop.settle()
        await self.judge.deadline.wait_for(self._has_subscribed)
        if not self._has_subscribed.is_set:
            self.judge.fail("subscribing did not finish")

    async def stop_and_wait(self) -> None:
        __tracebackhide__ = True
        self.stop()
        try:
            await wait_for(self._has_ended, _SECONDS_TO_CLOSE, real=True)
        except GeneratorExit:
            raise
        except BaseException:  # The test was cancelled, but the stream still has to be closed.
            with self._loop.shield():
                await wait_for(self._has_ended, _SECONDS_TO_CLOSE, real=True)
            raise
        if self._error is not None:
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
        await self._loop.wait(self.judge.decided)


class IterableReader(Reader):
    async def _read(self, cleanup: AsyncExitStack) -> None:
        iterator = self._stream.__aiter__()
        was_closed = _was_closed(iterator)
        # We close only a generator. Another iterator, such as a channel, belongs to the test.
        if inspect.isasyncgen(iterator):
            if iterator.ag_running:
                raise RuntimeError("another check or task is reading this async generator")
            cleanup.push_async_callback(iterator.aclose)
        self._has_subscribed.set()
        try:
            while not self.judge.is_over():
                item = await _next_item(iterator)
                if item is _END:
                    break
                was_closed = False
                self.judge.on_next(item)
                await self._loop.take_turn()  # A source that never waits must not block the loop.
        except Exception as error:
            if self.judge.decided.is_set:
                raise
            self.judge.on_error(error)
        if was_closed and not self.judge.is_over():
            raise RuntimeError(
                "this stream's async generator is already closed; give each check a new one"
            )
        self.judge.on_completed()


async def _next_item(iterator: Any) -> object:
    """Return the iterator's next item, or `_END`."""
    try:
        return await iterator.__anext__()
    except StopAsyncIteration:
        return _END
    except Exception:
        raise
    except BaseException as cancellation:  # It ends each generator that it passes through.
        frames = (frame for frame, _ in walk_tb(cancellation.__traceback__))
        if any(frame.f_code.co_flags & inspect.CO_ASYNC_GENERATOR for frame in frames):
            with suppress(TypeError):  # Not every object can be weakly referred to.
                _cancelled_iterators[id(iterator)] = iterator
        raise


def _was_closed(iterator: object) -> bool:
    """Return True if the iterator is a closed generator, or a new one that wraps a closed one."""
    frame = getattr(iterator, "ag_frame", None)
    return any(
        id(value) in _cancelled_iterators or (inspect.isasyncgen(value) and value.ag_frame is None)
        for value in (iterator, *(frame.f_locals.values() if frame else ()))
    )
