"""`should`: assertions on streams, with a deadline."""

from __future__ import annotations

import inspect
import sys
import warnings
from collections.abc import AsyncIterable, Callable
from typing import Any, Generic, Self, TypeVar, overload

from . import loops
from .arguments import checked_answer, checked_kinds, checked_seconds, shown
from .clocks import DEFAULT_DEADLINE, is_in_task
from .escapes import MustBeUsed
from .pending import Pending
from .readers import IterableReader, ObservableReader, Reader
from .sources import QueueSource, RxSource, Source
from .verdicts import Goal, Judge

T = TypeVar("T")
E = TypeVar("E", bound=BaseException)

_SOURCES_BY_METHOD: dict[str, type[Source]] = {
    "subscribe_async": ObservableReader,
    "__aiter__": IterableReader,
    "subscribe": RxSource,
    "get_nowait": QueueSource,
}


def _kind_of(stream: object) -> type[Source]:
    is_mock = isinstance(stream, getattr(sys.modules.get("unittest.mock"), "NonCallableMock", ()))
    if is_mock:
        raise TypeError("a mock is no stream; check its calls with `eventually` or `consistently`")
    for method, kind in _SOURCES_BY_METHOD.items():
        if hasattr(stream, method):
            return kind
    raise TypeError(
        f"`should` takes a queue, an observable or an async iterable, not {shown(stream)}"
    )


class Expectation(Pending[T]):
    """An assertion that is under way. Await it, or call `.wait()` in a sync test.

    As a context manager, it has subscribed before the block, and waits for the verdict after it.
    """

    def __init__(self, stream: object, goal: Goal, seconds: float) -> None:
        self._stream, self._goal, self._seconds = stream, goal, seconds
        self._kind = _kind_of(stream)
        self._source: Source | None = None
        if is_in_task() or not issubclass(self._kind, Reader):
            self._subscribe()

    def _subscribe(self) -> Source:
        self._source = self._source or self._kind(self._stream, Judge(self._goal, self._seconds))
        return self._source

    def wait(self) -> T:
        __tracebackhide__ = True
        self._is_used = True
        if not self._source and not is_in_task():
            with loops.private_runner() as runner:
                return runner.run(self._run())
        source = self._subscribe()
        try:
            if is_in_task() and not source.judge.is_over():
                raise RuntimeError("`.wait()` would block the running event loop; await it instead")
            source.block_for_verdict()
        finally:
            source.stop()
        verdict: T = source.judge.outcome()
        return verdict

    async def _run(self) -> T:
        __tracebackhide__ = True
        source = self._subscribe()
        try:
            await source.verdict()
        except GeneratorExit:  # Nothing may be awaited any more.
            source.stop()
            raise
        except BaseException:
            await source.stopped()
            raise
        await source.stopped()
        verdict: T = source.judge.outcome()
        return verdict

    def _abandon(self) -> None:
        if self._source:
            self._source.stop()

    def __enter__(self) -> Self:
        self._is_used = True
        if is_in_task() or not self._source:
            self._abandon()
            raise RuntimeError("with an event loop or an async stream, use `async with`")
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        __tracebackhide__ = True
        if error is None:
            self.wait()
        self._abandon()

    async def __aenter__(self) -> Self:
        self._is_used = True
        try:
            await self._subscribe().subscribed()
        except BaseException:
            await self._subscribe().stopped()
            raise
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        __tracebackhide__ = True
        await (self if error is None else self._subscribe().stopped())

    def __del__(self) -> None:
        if not self._is_used:
            self._abandon()
            message = f"the stream assertion that expects {self._goal.wanted} was never awaited"
            warnings.warn(message, RuntimeWarning, stacklevel=2)


class Should(MustBeUsed, Generic[T]):
    _how_to_use = "end `should(...)` with a terminal call, such as `.emit()`"

    def __init__(self, stream: object, seconds: float = DEFAULT_DEADLINE) -> None:
        super().__init__()
        self._stream, self._seconds = stream, seconds

    def within(self, seconds: float) -> Should[T]:
        """The same assertion with another deadline."""
        self._is_used = True
        return Should(self._stream, checked_seconds(seconds, "the deadline"))

    def emit(self) -> Expectation[T]:
        """Gives the first item."""
        return self._expect(Goal("an item", accepts=lambda _: True))

    def match(self, predicate: Callable[[T], object]) -> Expectation[T]:
        """Gives the first item for which the predicate is true."""
        self._is_used = True
        if not callable(predicate) or inspect.iscoroutinefunction(predicate):
            raise TypeError(f"`match` takes a sync function, not {predicate!r}")
        return self._expect(Goal("a matching item", lambda item: checked_answer(predicate(item))))

    def be(self, value: T) -> Expectation[T]:
        """Gives the first item that equals the value."""
        return self._expect(Goal(shown(value), accepts=lambda item: item == value))

    def complete(self) -> Expectation[None]:
        return self._expect(Goal("completion", completion=True))

    def not_emit(self, seconds: float) -> Expectation[None]:
        """Passes if no item and no error comes, from now until that long after the wait begins."""
        self._is_used = True
        return self._expect(Goal("no item", window=checked_seconds(seconds, "the window")))

    @overload
    def error(self) -> Expectation[Exception]: ...
    @overload
    def error(self, kind: type[E] | tuple[type[E], ...]) -> Expectation[E]: ...
    def error(self, kind: Any = Exception) -> Expectation[Any]:
        """Gives the stream's error, which must be of this type."""
        self._is_used = True
        kinds = checked_kinds(kind, "`error`")
        return self._expect(Goal(" or ".join(it.__name__ for it in kinds), error=kinds))

    def _expect(self, goal: Goal) -> Expectation[Any]:
        self._is_used = True
        return Expectation(self._stream, goal, self._seconds)


@overload
def should(stream: AsyncIterable[T]) -> Should[T]: ...
@overload
def should(stream: object) -> Should[Any]: ...
def should(stream: object) -> Should[Any]:
    """Start an assertion on an RxPY or aioreactive observable, an async iterable or a queue."""
    _kind_of(stream)
    return Should(stream)
