"""Answer each question once, cut cycles, and remember which inputs an answer rests on."""

import threading
from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec, Protocol, TypeVar

Memo = dict[object, Any]

_PROVISIONAL = 1
_PENDING = object()
_ACYCLIC: Any = object()


class Subject(Protocol):
    """What a question is about. Its answers live as long as its `memo` does."""

    @property
    def memo(self) -> Memo: ...


S = TypeVar("S", bound=Subject)
P = ParamSpec("P")
T = TypeVar("T")


class _Inquiry(threading.local):
    def __init__(self) -> None:
        self.consulted = 0
        """A bit for each input that the current question has used."""
        self.depth = 0
        self.ledger: Ledger | None = None
        self.provisional: list[tuple[Memo, object]] = []


_inquiry = _Inquiry()


def query(
    on_cycle: object = _ACYCLIC,
) -> Callable[[Callable[Concatenate[S, P], T]], Callable[Concatenate[S, P], T]]:
    """Remember a function's answers with its first argument. Pass the others by position.

    `on_cycle` is the answer where the question leads back to itself, or lies too deep. Whatever
    rests on it depends on where the cycle was entered, so it is forgotten once the outermost
    question is answered. That keeps findings independent of order.
    """
    can_recur = on_cycle is not _ACYCLIC

    def decorate(work: Callable[..., T]) -> Callable[..., T]:
        @wraps(work)
        def ask(subject: S, *others: object) -> Any:
            memo, key, inquiry = subject.memo, (work, subject, others), _inquiry
            entry = memo.get(key)
            if entry is not None and entry is not _PENDING:
                inquiry.consulted |= entry[1]
                return entry[0]
            if can_recur and (entry is _PENDING or MAX_DEPTH.is_passed_by(inquiry.depth + 1)):
                inquiry.consulted |= _PROVISIONAL
                return on_cycle
            outer, inquiry.consulted = inquiry.consulted, 0
            memo[key] = _PENDING
            inquiry.depth += 1
            try:
                answer = work(subject, *others) if others else work(subject)
                memo[key] = answer, inquiry.consulted
                if inquiry.consulted & _PROVISIONAL:
                    inquiry.provisional.append((memo, key))
                return answer
            except BaseException:
                memo.pop(key, None)
                raise
            finally:
                inquiry.depth -= 1
                inquiry.consulted |= outer
                if not inquiry.depth and inquiry.consulted & _PROVISIONAL:
                    _forget_provisional_answers()

        return ask

    return decorate


def _forget_provisional_answers() -> None:
    _inquiry.consulted ^= _PROVISIONAL
    while _inquiry.provisional:
        memo, key = _inquiry.provisional.pop()
        memo.pop(key, None)


class Ledger:
    """The inputs that answers rest on, and their gaps. A remembered answer brings both with it."""

    def __init__(self) -> None:
        self._bits: dict[object, int] = {}
        self._by_kind: dict[type, dict[Any, int]] = {}

    def consult(self, key: object) -> None:
        bit = self._bits.get(key)
        if bit is None:
            bit = self._bits[key] = 2 << len(self._bits)
            self._by_kind.setdefault(type(key), {})[key] = bit
        _inquiry.consulted |= bit

    def start_afresh(self) -> None:
        _inquiry.consulted, _inquiry.ledger = 0, self

    def consulted(self, kind: type[T]) -> list[T]:
        """Since this thread last started afresh."""
        used = _inquiry.consulted
        return [key for key, bit in self._by_kind.get(kind, {}).items() if bit & used]


class Gap(NamedTuple):
    """Something that could not be read, and so may have cost a finding."""

    path: str
    line: int
    """0 for all of it."""
    reason: str

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}" if self.line else self.path
        return f"{place}: {self.reason}; tests that use it are not fully checked"


class Limit(NamedTuple):
    """A bound on the model's work. docs/command-line.md lists each."""

    size: int
    counted: str

    def __str__(self) -> str:
        return f"{self.size} {self.counted}"

    def is_passed_by(self, count: int) -> bool:
        """If so, every answer that rests on this one remembers it."""
        if count > self.size and _inquiry.ledger:
            _inquiry.ledger.consult(self)
        return count > self.size

    def first(self, items: Iterable[T]) -> Iterator[T]:
        """It counts as passed only if one more is asked for."""
        for count, item in enumerate(items, 1):
            if self.is_passed_by(count):
                return
            yield item


# Python 3.12 caps recursion through C, and each question takes a few such frames.
MAX_DEPTH = Limit(120, "steps from a value to its source")
