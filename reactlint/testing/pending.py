"""What `until` and the terminal calls of `should` give."""

from abc import abstractmethod
from collections.abc import Coroutine, Generator
from typing import Any, TypeVar

T = TypeVar("T")


class Pending(Coroutine[Any, Any, T]):
    """Await it, or call `.wait()` in a sync test. It is a coroutine, so `create_task` takes it."""

    _is_used = False
    _steps: Coroutine[Any, Any, T] | None = None

    @abstractmethod
    def wait(self) -> T:
        """Block until the verdict."""

    @abstractmethod
    async def _run(self) -> T: ...

    def _abandon(self) -> None:
        """Release what is held, when `_run` will never start."""

    def _started(self) -> Coroutine[Any, Any, T]:
        self._is_used = True
        self._steps = self._steps or self._run()
        return self._steps

    def __await__(self) -> Generator[Any, None, T]:
        self._is_used = True
        return self._run().__await__()

    def send(self, value: Any, /) -> Any:
        __tracebackhide__ = True
        return self._started().send(value)

    def throw(self, *error: Any) -> Any:
        if self._steps is None:
            self._abandon()
        return self._started().throw(*error)

    def close(self) -> None:
        """Give up on it."""
        self._abandon()
        self._started().close()

    def __bool__(self) -> bool:
        self.close()
        raise TypeError("a wait is no condition; await it, or call `.wait()`")
