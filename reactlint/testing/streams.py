"""`should`: assertions on streams, with a deadline."""

from __future__ import annotations

import asyncio
import inspect
import threading
import warnings
from collections.abc import AsyncIterable, Callable, Coroutine, Generator
from typing import Any, Generic, TypeVar, overload

from reactlint.testing import loops, sources
from reactlint.testing.verdicts import Goal, Judge, shown

T = TypeVar("T")
E = TypeVar("E", bound=BaseException)


class Expectation(Coroutine[Any, Any, T]):
    """An assertion that is under way. Await it, or call `.wait()` in a sync test.

    It is a coroutine, so `create_task` takes it, and cancelling that task before its first step
    still disposes the subscription.
    """

    def __init__(self, stream: Any, goal: Goal, seconds: float) -> None:
        self._stream, self._goal, self._seconds = stream, goal, seconds
        self._steps: Coroutine[Any, Any, T] | None = None
        self._is_consumed = False
        self._judge: Judge | None = None
        self._subscription: sources.RxSubscription | None = None
        if _is_rxpy(stream):
            self._judge = Judge(goal, seconds, loops.current_clock())
            self._subscription = sources.RxSubscription(stream, self._judge)

    def wait(self) -> T:
        """Block until the verdict."""
        __tracebackhide__ = True
        self._is_consumed = True
        try:
            if loops.has_running_loop() and not (self._judge and self._judge.decided):
                raise RuntimeError("`.wait()` would block the running event loop; await it instead")
            if self._judge is None:
                return asyncio.run(self._run())
            decided = threading.Event()
            self._judge.on_verdict(decided.set)
            decided.wait(self._judge.remaining)
            self._judge.expire()
        finally:
            self._dispose()
        verdict: T = self._judge.outcome()
        return verdict

    async def _run(self) -> T:
        __tracebackhide__ = True
        try:
            if self._judge:
                await sources.verdict_of(self._judge)
                self._judge.expire()
            else:
                self._judge = Judge(self._goal, self._seconds, loops.current_clock())
                is_observable = hasattr(self._stream, "subscribe_async")
                watch = (
                    sources.watch_async_observable
                    if is_observable
                    else sources.watch_async_iterable
                )
                await watch(self._stream, self._judge)
        finally:
            self._dispose()
        verdict: T = self._judge.outcome()
        return verdict

    def _dispose(self) -> None:
        if self._subscription:
            self._subscription.dispose()

    def _started(self) -> Coroutine[Any, Any, T]:
        self._is_consumed = True
        self._steps = self._steps or self._run()
        return self._steps

    def __await__(self) -> Generator[Any, None, T]:
        self._is_consumed = True
        return self._run().__await__()

    def send(self, value: Any, /) -> Any:
        return self._started().send(value)

    def throw(self, *error: Any) -> Any:
        if self._steps is None:
            self._dispose()
        return self._started().throw(*error)

    def close(self) -> None:
        """Give up on it, and dispose its subscription."""
        self._dispose()
        self._started().close()

    def __bool__(self) -> bool:
        raise TypeError("a stream assertion is no condition; await it, or call `.wait()`")

    def __del__(self) -> None:
        if not self._is_consumed:
            self._dispose()
            message = f"the stream assertion that expects {self._goal.wanted} was never awaited"
            warnings.warn(message, RuntimeWarning, stacklevel=2)


def _is_rxpy(stream: object) -> bool:
    is_async = hasattr(stream, "subscribe_async") or isinstance(stream, AsyncIterable)
    return not is_async and hasattr(stream, "subscribe")


class Should(Generic[T]):
    def __init__(self, stream: object, seconds: float = loops.DEFAULT_DEADLINE) -> None:
        self._stream, self._seconds = stream, seconds

    def within(self, seconds: float) -> Should[T]:
        """The same assertion with another deadline."""
        return Should(self._stream, loops.checked_seconds(seconds, "the deadline"))

    def emit(self) -> Expectation[T]:
        """Gives the first item."""
        return self._expect(Goal("an item", accepts=lambda _: True))

    def match(self, predicate: Callable[[T], object]) -> Expectation[T]:
        """Gives the first item for which the predicate is true."""
        if not callable(predicate) or inspect.iscoroutinefunction(predicate):
            raise TypeError(f"`match` takes a sync function, not {predicate!r}")

        def accepts(item: T) -> object:
            answer = predicate(item)
            if inspect.iscoroutine(answer):
                answer.close()
                raise TypeError("the predicate returned a coroutine, which is always true")
            return answer

        return self._expect(Goal("a matching item", accepts))

    def be(self, value: T) -> Expectation[T]:
        """Gives the first item that equals the value."""
        return self._expect(Goal(shown(value), accepts=lambda item: item == value))

    def complete(self) -> Expectation[None]:
        return self._expect(Goal("completion", completion=True))

    def not_emit(self, seconds: float) -> Expectation[None]:
        """Passes if no item and no error comes for that long, or the stream completes empty."""
        window = loops.checked_seconds(seconds, "the window")
        return Expectation(self._stream, Goal("no item", silence=True), window)

    @overload
    def error(self) -> Expectation[Exception]: ...
    @overload
    def error(self, kind: type[E] | tuple[type[E], ...]) -> Expectation[E]: ...
    def error(self, kind: Any = Exception) -> Expectation[Any]:
        """Gives the stream's error, which must be of this type."""
        kinds = kind if isinstance(kind, tuple) else (kind,)
        if not all(isinstance(it, type) and issubclass(it, BaseException) for it in kinds):
            raise TypeError(f"`error` takes an exception class, not {kind!r}")
        return self._expect(Goal(" or ".join(it.__name__ for it in kinds), error=kinds))

    def _expect(self, goal: Goal) -> Expectation[Any]:
        return Expectation(self._stream, goal, self._seconds)


@overload
def should(stream: AsyncIterable[T]) -> Should[T]: ...
@overload
def should(stream: object) -> Should[Any]: ...
def should(stream: object) -> Should[Any]:
    """Start an assertion on an RxPY or aioreactive observable, or on an async iterable."""
    if not (
        _is_rxpy(stream) or hasattr(stream, "subscribe_async") or isinstance(stream, AsyncIterable)
    ):
        raise TypeError(f"`should` takes an observable or an async iterable, not {shown(stream)}")
    return Should(stream)
