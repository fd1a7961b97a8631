"""The base class of what `until` and the terminal calls of `should` return."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Coroutine, Generator
from typing import Any, TypeVar

T = TypeVar("T")


class Pending(Coroutine[Any, Any, T]):
    """Await it, or call `.wait()` in a sync test. It is a coroutine, so `create_task` takes it."""

    _is_used = False
    _coroutine: Coroutine[Any, Any, T] | None = None

    @abstractmethod
    def wait(self) -> T:
        """Block the thread until the wait is over, and return its result."""

    @abstractmethod
    async def _run(self) -> T: ...

    def _abandon(self) -> None:
        """Release any resources, because `_run` will never start."""

    def _start(self) -> Coroutine[Any, Any, T]:
        self._is_used = True
        self._coroutine = self._coroutine or self._run()
        return self._coroutine

    def __await__(self) -> Generator[Any, None, T]:
        self._is_used = True
        return self._run().__await__()

    def send(self, value: Any) -> Any:
        __tracebackhide__ = True
        return self._start().send(value)

    def throw(self, *error: Any) -> Any:
        if self._coroutine is None:
            self._abandon()
        return self._start().throw(*error)

    def close(self) -> None:
        """Give up on the wait."""
        self._abandon()
        self._start().close()

    def __bool__(self) -> bool:
        self.close()
        raise TypeError("a wait cannot be used as a condition; await it, or call `.wait()`")
