"""`should`: assertions on streams, with a deadline."""

from __future__ import annotations

import inspect
import sys
import warnings
from collections.abc import AsyncIterable, Callable
from contextlib import closing
from typing import Any, Generic, TypeVar, overload

from .arguments import short_repr, validate_exception_types, validate_seconds
from .deadlines import DEFAULT_TIMEOUT
from .escapes import MustBeUsed
from .loops import PrivateLoop, find_loop
from .pending import Pending
from .predicates import call_predicate, is_satisfied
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


def _source_type_for(stream: object) -> type[Source]:
    """Return the class that can read the stream, or raise TypeError."""
    is_mock = isinstance(stream, getattr(sys.modules.get("unittest.mock"), "NonCallableMock", ()))
    if is_mock:
        raise TypeError("a mock is not a stream; check its calls with `eventually`")
    for method, kind in _SOURCES_BY_METHOD.items():
        if hasattr(stream, method):
            return kind
    raise TypeError(
        f"`should` takes a queue, an observable or an async iterable, not {short_repr(stream)}"
    )


class Expectation(Pending[T]):
    """An assertion that is under way. Await it, or call `.wait()` in a sync test.

    As a context manager, it has subscribed before the block, and waits for the verdict after it.
    """

    def __init__(self, stream: object, goal: Goal, seconds: float) -> None:
        self._stream, self._goal, self._seconds = stream, goal, seconds
        self._source_type = _source_type_for(stream)
        self._source: Source | None = None
        if find_loop() or not issubclass(self._source_type, Reader):
            self._subscribe()

    def _subscribe(self) -> Source:
        if self._source is None:
            self._source = self._source_type(self._stream, Judge(self._goal, self._seconds))
        return self._source

    def wait(self) -> T:
        __tracebackhide__ = True
        self._is_used = True
        if not self._source and not find_loop():
            with closing(PrivateLoop()) as private_loop:
                result: T = private_loop.run(self._run())
            return result
        source = self._subscribe()
        try:
            if find_loop() and not source.judge.is_over():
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
            await source.wait_for_verdict()
        except GeneratorExit:  # Nothing may be awaited any more.
            source.stop()
            raise
        except BaseException:
            await source.stop_and_wait()
            raise
        await source.stop_and_wait()
        verdict: T = source.judge.outcome()
        return verdict

    def _abandon(self) -> None:
        if self._source:
            self._source.stop()

    def __enter__(self) -> Expectation[T]:
        self._is_used = True
        if find_loop() or not self._source:
            self._abandon()
            raise RuntimeError("with an event loop or an async stream, use `async with`")
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        __tracebackhide__ = True
        if error is None:
            self.wait()
        self._abandon()

    async def __aenter__(self) -> Expectation[T]:
        self._is_used = True
        try:
            await self._subscribe().wait_until_subscribed()
        except BaseException:
            await self._subscribe().stop_and_wait()
            raise
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        __tracebackhide__ = True
        await (self if error is None else self._subscribe().stop_and_wait())

    def __del__(self) -> None:
        if not self._is_used:
            self._abandon()
            message = f"the assertion that expects {self._goal.description} was never awaited"
            warnings.warn(message, RuntimeWarning, stacklevel=2)


class Should(MustBeUsed, Generic[T]):
    """An assertion on a stream that still needs a terminal call, such as `.emit()`."""

    _how_to_use = "end `should(...)` with a terminal call, such as `.emit()`"

    def __init__(self, stream: object, seconds: float = DEFAULT_TIMEOUT) -> None:
        super().__init__()
        self._stream, self._seconds = stream, seconds

    def within(self, seconds: float) -> Should[T]:
        """Return the same assertion with another deadline."""
        self._is_used = True
        return Should(self._stream, validate_seconds(seconds, "the deadline"))

    def emit(self) -> Expectation[T]:
        """Expect an item. The wait returns the first one."""
        return self._expect(Goal("an item", accepts=lambda _: True))

    def match(self, predicate: Callable[[T], object]) -> Expectation[T]:
        """Expect an item for which the predicate is true. The wait returns that item."""
        self._is_used = True
        if not callable(predicate) or inspect.iscoroutinefunction(predicate):
            raise TypeError(f"`match` takes a sync function, not {predicate!r}")

        def accepts(item: T) -> bool:
            return is_satisfied(call_predicate(predicate, item))

        return self._expect(Goal("a matching item", accepts))

    def be(self, value: T) -> Expectation[T]:
        """Expect an item that equals the value. The wait returns that item."""
        return self._expect(Goal(short_repr(value), accepts=lambda item: item == value))

    def complete(self) -> Expectation[None]:
        """Expect the stream to complete."""
        return self._expect(Goal("completion", completion=True))

    def not_emit(self, seconds: float) -> Expectation[None]:
        """Expect no item and no error, from now until that long after the wait begins."""
        self._is_used = True
        return self._expect(Goal("no item", window=validate_seconds(seconds, "the window")))

    @overload
    def error(self) -> Expectation[Exception]: ...
    @overload
    def error(self, kind: type[E] | tuple[type[E], ...]) -> Expectation[E]: ...
    def error(self, kind: Any = Exception) -> Expectation[Any]:
        """Expect the stream to fail with this type of error. The wait returns the error."""
        self._is_used = True
        kinds = validate_exception_types(kind, "`error`")
        return self._expect(Goal(" or ".join(kind.__name__ for kind in kinds), error=kinds))

    def _expect(self, goal: Goal) -> Expectation[Any]:
        self._is_used = True
        return Expectation(self._stream, goal, self._seconds)


@overload
def should(stream: AsyncIterable[T]) -> Should[T]: ...
@overload
def should(stream: object) -> Should[Any]: ...
def should(stream: object) -> Should[Any]:
    """Return an assertion on an RxPY or aioreactive observable, an async iterable or a queue."""
    _source_type_for(stream)
    return Should(stream)
