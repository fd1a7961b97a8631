"""Memoises the model's answers, cuts cycles, and records the inputs that each answer depends on."""

import threading
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec, Protocol, TypeVar, cast

from reactlint.base.numbering import Numbering

Memo = dict[object, Any]

_PROVISIONAL = 1
_PENDING = object()
_ACYCLIC: Any = object()


class Subject(Protocol):
    """The first argument of a query. The query's answers are stored in its `memo`."""

    @property
    def memo(self) -> Memo: ...


S = TypeVar("S", bound=Subject)
P = ParamSpec("P")
T = TypeVar("T")


class _QueryState:
    """The state of the queries that are running in one thread."""

    __slots__ = ("consulted", "depth", "ledger", "provisional")

    def __init__(self) -> None:
        self.consulted = 0
        """A bit for each input that the current question has used."""
        self.depth = 0
        self.ledger: Ledger | None = None
        self.provisional: list[tuple[Memo, object]] = []


class _Thread(threading.local):
    """Thread-local storage. It has only one attribute, because each access is slow."""

    def __init__(self) -> None:
        self.state = _QueryState()


_thread = _Thread()


def query(
    on_cycle: object = _ACYCLIC,
) -> Callable[[Callable[Concatenate[S, P], T]], Callable[Concatenate[S, P], T]]:
    """Return a decorator that memoises a function in the `memo` of its first argument.

    The other arguments must be passed by position. `on_cycle` is the answer if the query leads back
    to itself or is nested too deeply. Answers that used it depend on where the cycle was entered,
    so they are forgotten when the outermost query returns. That keeps findings independent of
    order.
    """
    can_recur = on_cycle is not _ACYCLIC

    def decorate(work: Callable[..., T]) -> Callable[..., T]:
        @wraps(work)
        def ask(subject: S, *others: object) -> Any:
            memo, key = subject.memo, (work, subject, others)
            entry = memo.get(key)
            if entry is not None and entry is not _PENDING:
                answer, used = entry
                if used:
                    # These integers get long, and `|` copies one even if the other is zero.
                    state = _thread.state
                    state.consulted = state.consulted | used if state.consulted else used
                return answer
            state = _thread.state
            outer = state.consulted
            is_deep = state.depth >= MAX_DEPTH.size
            if can_recur and (
                entry is _PENDING or (is_deep and MAX_DEPTH.is_passed_by(state.depth + 1))
            ):
                state.consulted |= _PROVISIONAL
                return on_cycle
            memo[key], state.consulted = _PENDING, 0
            state.depth += 1
            try:
                answer = work(subject, *others) if others else work(subject)
                memo[key] = answer, state.consulted
                if state.consulted & _PROVISIONAL:
                    state.provisional.append((memo, key))
                return answer
            except BaseException:
                memo.pop(key, None)
                raise
            finally:
                state.depth -= 1
                if outer:
                    used = state.consulted
                    state.consulted = outer | used if used else outer
                if not state.depth and state.consulted & _PROVISIONAL:
                    _forget_provisional_answers(state)

        return ask

    return decorate


def _forget_provisional_answers(state: _QueryState) -> None:
    state.consulted ^= _PROVISIONAL
    while state.provisional:
        memo, key = state.provisional.pop()
        memo.pop(key, None)


class Ledger:
    """Records the dependencies, gaps and limits that answers have used.

    Reusing a memoised answer counts as using everything that it used.
    """

    def __init__(self) -> None:
        self._keys = Numbering[Hashable]([None])  # The first bit is `_PROVISIONAL`.
        self._of_kind: dict[type, int] = {}

    def consult(self, key: Hashable) -> None:
        """Record that the running queries depend on a key."""
        count = len(self._keys.items)
        number = self._keys.number_of(key)
        bit, state = 1 << number, _thread.state
        if number == count:
            self._of_kind[type(key)] = self._of_kind.get(type(key), 0) | bit
        state.consulted = state.consulted | bit if state.consulted else bit

    @property
    def size(self) -> int:
        """Return the number of different keys that have been consulted."""
        return len(self._keys.items) - 1

    def start_afresh(self) -> None:
        """Make this the current thread's ledger, with nothing consulted yet."""
        _thread.state.consulted, _thread.state.ledger = 0, self

    def consulted(self, kind: type[T]) -> list[T]:
        """Return the keys of one type that this thread has used since `start_afresh`."""
        used = _thread.state.consulted & self._of_kind.get(kind, 0)
        return cast(list[T], self._keys.unpack(used))


class Gap(NamedTuple):
    """Something that could not be read, and so may have hidden a finding."""

    path: str
    line: int
    """The line is 0 if the whole file is affected."""
    reason: str

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}" if self.line else self.path
        return f"{place}: {self.reason}; tests that use it are not fully checked"


class Limit(NamedTuple):
    """A bound on the model's work. docs/architecture.md lists each."""

    size: int
    counted: str

    def __str__(self) -> str:
        return f"{self.size} {self.counted}"

    def is_passed_by(self, count: int) -> bool:
        """Return True if a count exceeds the limit, and then record that in the ledger."""
        if count > self.size and _thread.state.ledger:
            _thread.state.ledger.consult(self)
        return count > self.size

    def first(self, items: Iterable[T]) -> Iterator[T]:
        """Yield items up to the limit. It is exceeded only if the caller asks for one more."""
        for count, item in enumerate(items, 1):
            if self.is_passed_by(count):
                return
            yield item


# Python 3.12 caps recursion through C, and each question takes a few such frames.
MAX_DEPTH = Limit(120, "steps from a value to its source")
