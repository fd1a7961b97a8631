"""Judge a stream's signals, from whichever thread they come."""

import reprlib
import threading
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

_SHOWN_AT_EACH_END = 3
_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = 200


class Goal(NamedTuple):
    wanted: str
    """In words, to follow "expected"."""
    accepts: Callable[[Any], object] | None = None
    completion: bool = False
    silence: bool = False
    error: type[BaseException] | tuple[type[BaseException], ...] | None = None


def shown(value: object) -> str:
    return _SHORT.repr(value)


class Judge:
    """The first verdict stands. `on_verdict` callbacks run once, outside the lock."""

    def __init__(self, goal: Goal, seconds: float, clock: Callable[[], float]) -> None:
        self._goal, self._seconds, self._clock = goal, seconds, clock
        self._started = clock()
        self._lock = threading.RLock()
        self._count = 0
        self._first: list[str] = []
        self._last: deque[str] = deque(maxlen=_SHOWN_AT_EACH_END)
        self._callbacks: list[Callable[[], object]] = []
        self._value: Any = None
        self._failure: BaseException | None = None
        self.decided = False

    @property
    def remaining(self) -> float:
        return self._seconds - (self._clock() - self._started)

    def on_verdict(self, callback: Callable[[], object]) -> None:
        with self._lock:
            if not self.decided:
                self._callbacks.append(callback)
                return
        callback()

    def on_next(self, item: object) -> None:
        goal = self._goal
        if self.is_over():
            return
        with self._lock:
            self._count += 1
            seen = self._first if len(self._first) < _SHOWN_AT_EACH_END else self._last
            # Shown now, as the item may be changed later.
            seen.append(f"  +{self._seconds - self.remaining:.3f} s  {shown(item)}")
        if goal.silence:
            self._fail("an item arrived")
        elif goal.accepts:
            try:
                if goal.accepts(item):
                    self._decide(item)
            except BaseException as error:  # `pytest.fail` is not an `Exception`.
                self._fail(f"the predicate raised {error!r}", error)
                if isinstance(error, KeyboardInterrupt | SystemExit):
                    raise

    def on_error(self, error: BaseException) -> None:
        if self.is_over():
            return
        if self._goal.error and isinstance(error, self._goal.error):
            self._decide(error)
        else:
            self._fail(f"the stream errored with {error!r}", error)

    def on_completed(self) -> None:
        if self.is_over():
            return
        if self._goal.completion or self._goal.silence:
            self._decide(None)
        else:
            self._fail("the stream completed early")

    def expire(self) -> None:
        if self._goal.silence:
            self._decide(None)
        elif not self._count:
            self._fail("nothing arrived")
        else:
            self._fail(
                "items arrived and none matched" if self._goal.accepts else "the stream did not end"
            )

    def outcome(self) -> Any:
        __tracebackhide__ = True
        if self._failure:
            raise self._failure
        return self._value

    def is_over(self) -> bool:
        """A signal after the deadline does not count, even if nobody was waiting yet."""
        if not self.decided and self._seconds and self.remaining < 0:
            self.expire()
        return self.decided

    def _fail(self, problem: str, cause: BaseException | None = None) -> None:
        with self._lock:
            hidden = self._count - len(self._first) - len(self._last)
            items = [*self._first, *([f"  … {hidden} more"] if hidden else []), *self._last]
            heading = f"; {self._count} item(s):" if items else ""
        expected = f"expected {self._goal.wanted} within {self._seconds:g} s, but {problem}"
        failure = AssertionError("\n".join([expected + heading, *items]))
        failure.__cause__ = cause if isinstance(cause, BaseException) else None
        self._decide(None, failure)

    def _decide(self, value: object, failure: BaseException | None = None) -> None:
        with self._lock:
            if self.decided:
                return
            self._value, self._failure, self.decided = value, failure, True
            callbacks, self._callbacks = self._callbacks, []
        for callback in callbacks:
            callback()
