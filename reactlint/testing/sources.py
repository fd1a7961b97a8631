"""Pass the signals of an RxPY observable or a queue to a judge."""

from __future__ import annotations

import queue
from asyncio import queues
from collections.abc import Iterator
from contextlib import closing
from importlib import import_module
from threading import RLock
from typing import Any

from .deadlines import Deadline
from .loops import running_loop
from .threads import Latch
from .verdicts import Judge

_MOST_ITEMS_AT_ONCE = 10_000
# Queues can be shut down from Python 3.13 on.
_SHUT_DOWN = (getattr(queue, "ShutDown", ()), getattr(queues, "QueueShutDown", ()))


class Source:
    """A subscription. It ends as soon as its judge has a verdict."""

    def __init__(self, stream: Any, judge: Judge) -> None:
        self._stream, self.judge = stream, judge

    async def wait_until_subscribed(self) -> None:
        """Wait until nothing that the stream emits can be missed."""

    async def wait_for_verdict(self) -> None:
        if not self.judge.is_over():
            await self.wait_until_subscribed()
            await self.judge.wait()
        if not self.judge.is_over():
            await running_loop().settle()
            self.judge.expire()

    def block_for_verdict(self) -> None:
        self.judge.decided.block(self.judge.seconds_to_wait)
        self.judge.expire()

    def stop(self) -> None:
        self.judge.abandon()

    async def stop_and_wait(self) -> None:
        self.stop()


class RxSource(Source):
    def __init__(self, stream: Any, judge: Judge) -> None:
        super().__init__(stream, judge)
        self._lock = RLock()
        self._disposable: Any = None
        try:
            self._disposable = self._until_verdict().subscribe(
                judge.on_next, judge.on_error, judge.on_completed
            )
        except Exception as error:
            judge.on_failed_subscription(error)
        judge.decided.when_set(self._dispose)

    def _until_verdict(self) -> Any:
        """Return the observable, cut off at the verdict.

        A source that emits during `subscribe` can be stopped only from inside the pipeline.
        """
        packages = (cls.__module__.partition(".")[0] for cls in type(self._stream).__mro__)
        package = next((name for name in packages if name in ("reactivex", "rx")), None)
        if package is None:
            return self._stream
        take_while = import_module(f"{package}.operators").take_while
        return self._stream.pipe(take_while(lambda _: not self.judge.is_over()))

    def stop(self) -> None:
        super().stop()
        self._dispose()

    def _dispose(self) -> None:
        """Dispose of the subscription, or wait for another thread that has begun to."""
        with self._lock:
            disposable, self._disposable = self._disposable, None
            if disposable is not None:
                disposable.dispose()


class QueueSource(Source):
    """A queue keeps its items, so they are taken only once the wait begins."""

    async def wait_for_verdict(self) -> None:
        loop = running_loop()
        with closing(Deadline(self.judge.seconds, loop)) as deadline:
            for seconds in self._pauses(deadline):
                await deadline.pause(seconds)
                await loop.settle()

    def block_for_verdict(self) -> None:
        for seconds in self._pauses(Deadline(self.judge.seconds)):
            Latch().block(seconds)

    def _pauses(self, deadline: Deadline) -> Iterator[float]:
        """Take items until there is a verdict, and yield the seconds to pause in between."""
        self.judge.ignores_late_signals = False  # We see an item later than it arrived.
        while True:
            is_last = deadline.is_reached
            self._take_items()
            if is_last:
                self.judge.expire()
            if self.judge.is_over():
                return
            yield deadline.next_pause()

    def _take_items(self) -> None:
        for _ in range(_MOST_ITEMS_AT_ONCE):
            if self.judge.is_over():
                return
            try:
                self.judge.on_next(self._stream.get_nowait())
            except (queue.Empty, queues.QueueEmpty):
                return
            except Exception as error:
                if not isinstance(error, _SHUT_DOWN):
                    raise
                self.judge.on_completed()
