"""Feed a judge from each kind of stream, without importing the stream's library."""

import inspect
import sys
import threading
from collections.abc import AsyncIterable, Awaitable, Callable
from importlib import import_module
from typing import Any

from reactlint.testing import loops
from reactlint.testing.verdicts import Judge

_SECONDS_TO_CLOSE = 5
_END = object()


class RxSubscription:
    """Subscribes at once, and disposes as soon as there is a verdict."""

    def __init__(self, observable: Any, judge: Judge) -> None:
        self._lock = threading.RLock()
        self._disposable: Any = None
        try:
            self._disposable = _until_verdict(observable, judge).subscribe(
                judge.on_next, judge.on_error, judge.on_completed
            )
        except Exception as error:
            judge.on_error(error)
        judge.on_verdict(self.dispose)

    def dispose(self) -> None:
        """Returns only when disposal is over, even if another thread began it."""
        with self._lock:
            disposable, self._disposable = self._disposable, None
            if disposable is not None:
                disposable.dispose()


def _until_verdict(observable: Any, judge: Judge) -> Any:
    """A source that emits during `subscribe` can be stopped only from inside the pipeline."""
    packages = (cls.__module__.partition(".")[0] for cls in type(observable).__mro__)
    package = next((name for name in packages if name in ("reactivex", "rx")), None)
    if package is None:
        return observable
    take_while = import_module(f"{package}.operators").take_while
    return observable.pipe(take_while(lambda _: not judge.is_over()))


async def verdict_of(judge: Judge) -> None:
    if not judge.decided:
        signal = loops.Signal()
        judge.on_verdict(signal.set)
        await loops.run_for(judge.remaining, signal.wait)


class _AsyncObserver:
    def __init__(self, judge: Judge) -> None:
        self._judge = judge

    async def asend(self, item: object) -> None:
        self._judge.on_next(item)

    async def athrow(self, error: BaseException) -> None:
        self._judge.on_error(error)

    async def aclose(self) -> None:
        self._judge.on_completed()


async def watch_async_observable(observable: Any, judge: Judge) -> None:
    subscriptions = []

    async def subscribe() -> None:
        observer = _AsyncObserver(judge)
        wrap = getattr(sys.modules.get("aioreactive"), "AsyncAnonymousObserver", None)
        given = wrap(observer.asend, observer.athrow, observer.aclose) if wrap else observer
        subscriptions.append(await observable.subscribe_async(given))

    try:
        await _reporting_errors(subscribe, judge)
        await verdict_of(judge)
        judge.expire()
    finally:
        for subscription in subscriptions:
            await loops.run_shielded(_SECONDS_TO_CLOSE, subscription.dispose_async)


async def watch_async_iterable(iterable: AsyncIterable[Any], judge: Judge) -> None:
    iterator = aiter(iterable)

    async def iterate() -> None:
        while (item := await anext(iterator, _END)) is not _END:
            judge.on_next(item)
            if judge.decided:
                return
            await loops.sleep(0)  # A source that never waits must not starve the deadline.
        judge.on_completed()

    try:
        await _reporting_errors(iterate, judge)
        judge.expire()
    finally:
        # Only a generator is ours to close; a channel is its own iterator, and its owner's.
        if inspect.isasyncgen(iterator):
            await loops.run_shielded(_SECONDS_TO_CLOSE, iterator.aclose)


async def _reporting_errors(work: Callable[[], Awaitable[None]], judge: Judge) -> None:
    try:
        await loops.run_for(judge.remaining, work)
    except Exception as error:
        judge.on_error(error)
