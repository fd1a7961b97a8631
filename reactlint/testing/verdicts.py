"""Decide whether a stream meets a goal. Its signals may come from any thread."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from threading import RLock
from typing import Any, NamedTuple

from .arguments import short_repr
from .deadlines import Deadline, wait_for
from .loops import find_loop
from .threads import Latch

_SHOWN_AT_EACH_END = 3


class Goal(NamedTuple):
    """What a terminal call waits for."""

    description: str
    """The words that follow "expected" in a failure message."""
    accepts: Callable[[Any], object] | None = None
    completion: bool = False
    window: float | None = None
    """The seconds of silence required, counted from when the wait begins."""
    error: tuple[type[BaseException], ...] = ()


class Judge:
    """Receives a stream's signals and reaches a verdict. Only the first verdict counts."""

    def __init__(self, goal: Goal, seconds: float) -> None:
        self._goal, self._wants_silence = goal, goal.window is not None
        self.seconds = seconds if goal.window is None else goal.window
        self.deadline = Deadline(seconds, find_loop())
        self.ignores_late_signals = seconds > 0 and not self._wants_silence
        self.decided = Latch()
        self._lock = RLock()
        self._count = 0
        self._first: list[str] = []
        self._last: deque[str] = deque(maxlen=_SHOWN_AT_EACH_END)
        self._verdict: tuple[object, BaseException | None] | None = None

    @property
    def seconds_to_wait(self) -> float:
        return self.seconds if self._wants_silence else self.deadline.remaining

    async def wait(self) -> None:
        """Wait until there is a verdict or the time is up."""
        if self._wants_silence or self.deadline.loop is None:
            await wait_for(self.decided, self.seconds_to_wait)
        else:
            await self.deadline.wait_for(self.decided)

    def on_next(self, item: object) -> None:
        if self.is_over():
            return
        with self._lock:
            self._count += 1
            seen = self._first if len(self._first) < _SHOWN_AT_EACH_END else self._last
            # The text is made now, because the item may change later.
            seen.append(f"  +{self.deadline.elapsed:.3f} s  {short_repr(item)}")
        if self._wants_silence:
            self.fail("an item arrived")
        elif self._goal.accepts:
            try:
                if self._goal.accepts(item):
                    self.decide(item)
            except BaseException as error:  # `pytest.fail` is not an `Exception`.
                self.fail(f"the predicate raised {error!r}", error)
                if isinstance(error, (KeyboardInterrupt, SystemExit)):
                    raise

    def on_error(self, error: BaseException) -> None:
        if self.is_over():
            return
        if isinstance(error, self._goal.error):
            self.decide(error)
        else:
            self.fail(f"the stream errored with {error!r} at +{self.deadline.elapsed:.3f} s", error)

    def on_completed(self) -> None:
        if self.is_over():
            return
        if self._goal.completion or self._wants_silence:
            self.decide(None)
        else:
            self.fail(f"the stream completed early, at +{self.deadline.elapsed:.3f} s")

    def on_failed_subscription(self, error: BaseException) -> None:
        """Fail, even if the goal is an error, because this is not the stream's own error."""
        self.fail(f"subscribing raised {error!r}", error)

    def expire(self) -> None:
        """Reach the verdict that applies when the time is up."""
        if self._wants_silence:
            self.decide(None)
        elif not self._count:
            self.fail("nothing arrived")
        elif self._goal.accepts:
            self.fail("items arrived and none matched")
        else:
            self.fail("the stream did not end")

    def abandon(self) -> None:
        self.deadline.close()
        self.decide(None, RuntimeError("this check was closed or cancelled before its verdict"))

    def outcome(self) -> Any:
        """Return the result, or raise the failure."""
        __tracebackhide__ = True
        assert self._verdict
        value, failure = self._verdict
        if failure is not None:
            raise failure
        return value

    def is_over(self) -> bool:
        """Return True if there is a verdict. A signal after the deadline comes too late."""
        if self.ignores_late_signals and self.deadline.is_past:
            self.expire()
        return self._verdict is not None

    def fail(self, problem: str, cause: BaseException | None = None) -> None:
        with self._lock:
            hidden = self._count - len(self._first) - len(self._last)
            items = [*self._first, *([f"  … {hidden} more"] if hidden else []), *self._last]
            heading = f"; {self._count} item(s):" if items else ""
        expected = f"expected {self._goal.description} within {self.seconds:g} s, but {problem}"
        failure = AssertionError("\n".join([expected + heading, *items]))
        failure.__cause__ = cause if isinstance(cause, BaseException) else None
        self.decide(None, failure)

    def decide(self, value: object, failure: BaseException | None = None) -> None:
        with self._lock:
            self._verdict = self._verdict or (value, failure)
        self.decided.set()
