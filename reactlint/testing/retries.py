"""`eventually`: retry failed assertions until a deadline."""

import time
from collections.abc import AsyncIterator, Callable, Iterator
from types import TracebackType

from reactlint.testing import loops

_FIRST_PAUSE = 0.001


class Attempt:
    """One try. It holds back a failed assertion, unless it is the last."""

    def __init__(self, is_last: Callable[[], bool], describe: Callable[[], str]) -> None:
        self._is_last, self._describe = is_last, describe
        self.entered = False
        self.failed = False

    def __enter__(self) -> None:
        self.entered = True

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> bool:
        if not isinstance(error, AssertionError):
            return False
        if self._is_last():
            error.add_note(self._describe())
            return False
        self.failed = True
        return True


class Attempts:
    """Iterate with `async for` in an async test and `for` in a sync one."""

    def __init__(self, timeout: float, interval: float) -> None:
        self._timeout = loops.checked_seconds(timeout, "timeout")
        self._interval = loops.checked_seconds(interval, "interval")

    def __iter__(self) -> Iterator[Attempt]:
        for step in self._steps(time.monotonic):
            if isinstance(step, Attempt):
                yield step
            else:
                time.sleep(step)

    def __aiter__(self) -> AsyncIterator[Attempt]:
        return _AsyncAttempts(self._steps(loops.loop_time))

    def _steps(self, clock: Callable[[], float]) -> Iterator[Attempt | float]:
        """Attempts, and the pauses between them, which start short and double."""
        deadline, pause, tries = clock() + self._timeout, _FIRST_PAUSE, 0

        def describe() -> str:
            return f"still failing after {self._timeout:g} s and {tries} attempt(s)"

        while True:
            tries += 1
            attempt = Attempt(lambda: clock() >= deadline, describe)
            yield attempt
            if not attempt.entered:
                raise RuntimeError("put the assertions of `eventually` under `with attempt:`")
            if not attempt.failed:
                return
            yield max(0, min(pause, self._interval, deadline - clock()))
            pause = min(pause * 2, self._interval)


class _AsyncAttempts:
    """Not an async generator, which a failing test would leave for the collector to close."""

    def __init__(self, steps: Iterator[Attempt | float]) -> None:
        self._steps = steps

    def __aiter__(self) -> "_AsyncAttempts":
        return self

    async def __anext__(self) -> Attempt:
        for step in self._steps:
            if isinstance(step, Attempt):
                return step
            await loops.sleep(step)
        raise StopAsyncIteration


def eventually(timeout: float = loops.DEFAULT_DEADLINE, *, interval: float = 0.05) -> Attempts:
    """Repeat `with attempt:` until its assertions hold; at the deadline, the last one fails.

    Other exceptions pass at once. `interval` is the longest pause between two attempts.
    """
    return Attempts(timeout, interval)
