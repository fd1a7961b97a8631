"""Feed a judge from RxPY or a queue, without importing the stream's library."""

import asyncio
import queue
from collections.abc import Iterator
from importlib import import_module
from threading import RLock
from typing import Any

from . import loops
from .clocks import Deadline, block
from .verdicts import Judge

_MOST_ITEMS_AT_ONCE = 10_000
# Queues can be shut down from Python 3.13 on.
_SHUT_DOWN = (getattr(queue, "ShutDown", ()), getattr(asyncio, "QueueShutDown", ()))


class Source:
    """A subscription. It ends as soon as its judge has a verdict."""

    def __init__(self, stream: Any, judge: Judge) -> None:
        self._stream, self.judge = stream, judge

    async def subscribed(self) -> None:
        """Wait until nothing that the stream emits can be missed."""

    async def verdict(self) -> None:
        if not self.judge.is_over():
            await self.subscribed()
            await self.judge.decided.wait(self.judge.seconds_to_wait)
        if not self.judge.is_over():
            await loops.settle()
            self.judge.expire()

    def block_for_verdict(self) -> None:
        self.judge.decided.block(self.judge.seconds_to_wait)
        self.judge.expire()

    def stop(self) -> None:
        self.judge.abandon()

    async def stopped(self) -> None:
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
        """A source that emits during `subscribe` can be stopped only from inside the pipeline."""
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
        """Returns only when disposal is over, even if another thread began it."""
        with self._lock:
            disposable, self._disposable = self._disposable, None
            if disposable is not None:
                disposable.dispose()


class QueueSource(Source):
    """A queue keeps its items, so they are taken only once the wait begins."""

    async def verdict(self) -> None:
        for pause in self._pauses():
            await loops.sleep(pause)
            await loops.settle()

    def block_for_verdict(self) -> None:
        for pause in self._pauses():
            block(pause)

    def _pauses(self) -> Iterator[float]:
        self.judge.ignores_late_signals = False  # An item is seen later than it came.
        deadline = Deadline(self.judge.seconds)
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
            except (queue.Empty, asyncio.QueueEmpty):
                return
            except Exception as error:
                if not isinstance(error, _SHUT_DOWN):
                    raise
                self.judge.on_completed()
