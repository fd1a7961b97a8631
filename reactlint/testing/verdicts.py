"""Judge a stream's signals, from whichever thread they come."""

from collections import deque
from collections.abc import Callable
from threading import RLock
from typing import Any, NamedTuple

from .arguments import shown
from .clocks import Deadline
from .loops import Latch

_SHOWN_AT_EACH_END = 3


class Goal(NamedTuple):
    wanted: str
    """In words, to follow "expected"."""
    accepts: Callable[[Any], object] | None = None
    completion: bool = False
    window: float | None = None
    """Seconds of silence, counted from when the wait begins."""
    error: tuple[type[BaseException], ...] = ()


class Judge:
    """The first verdict stands."""

    def __init__(self, goal: Goal, seconds: float) -> None:
        self._goal, self._wants_silence = goal, goal.window is not None
        self.seconds = seconds if goal.window is None else goal.window
        self.deadline = Deadline(seconds)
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

    def on_next(self, item: object) -> None:
        if self.is_over():
            return
        with self._lock:
            self._count += 1
            seen = self._first if len(self._first) < _SHOWN_AT_EACH_END else self._last
            # Shown now, as the item may be changed later.
            seen.append(f"  +{self.deadline.elapsed:.3f} s  {shown(item)}")
        if self._wants_silence:
            self.fail("an item arrived")
        elif self._goal.accepts:
            try:
                if self._goal.accepts(item):
                    self.decide(item)
            except BaseException as error:  # `pytest.fail` is not an `Exception`.
                self.fail(f"the predicate raised {error!r}", error)
                if isinstance(error, KeyboardInterrupt | SystemExit):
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
        """This is not the stream's own error, so `error()` does not pass on it."""
        self.fail(f"subscribing raised {error!r}", error)

    def expire(self) -> None:
        if self._wants_silence:
            self.decide(None)
        elif not self._count:
            self.fail("nothing arrived")
        elif self._goal.accepts:
            self.fail("items arrived and none matched")
        else:
            self.fail("the stream did not end")

    def abandon(self) -> None:
        self.decide(None, RuntimeError("this check was closed or cancelled before its verdict"))

    def outcome(self) -> Any:
        __tracebackhide__ = True
        assert self._verdict
        value, failure = self._verdict
        if failure:
            raise failure
        return value

    def is_over(self) -> bool:
        """A signal after the deadline does not count, even if nobody was waiting yet."""
        if self.ignores_late_signals and self.deadline.is_past:
            self.expire()
        return self._verdict is not None

    def fail(self, problem: str, cause: BaseException | None = None) -> None:
        with self._lock:
            hidden = self._count - len(self._first) - len(self._last)
            items = [*self._first, *([f"  … {hidden} more"] if hidden else []), *self._last]
            heading = f"; {self._count} item(s):" if items else ""
        expected = f"expected {self._goal.wanted} within {self.seconds:g} s, but {problem}"
        failure = AssertionError("\n".join([expected + heading, *items]))
        failure.__cause__ = cause if isinstance(cause, BaseException) else None
        self.decide(None, failure)

    def decide(self, value: object, failure: BaseException | None = None) -> None:
        with self._lock:
            self._verdict = self._verdict or (value, failure)
        self.decided.set()
