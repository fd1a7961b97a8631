"""Answer each question once, cut cycles, and remember which inputs an answer rests on."""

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
    """What a question is about. Its answers live as long as its `memo` does."""

    @property
    def memo(self) -> Memo: ...


S = TypeVar("S", bound=Subject)
P = ParamSpec("P")
T = TypeVar("T")


class _Inquiry:
    __slots__ = ("consulted", "depth", "ledger", "provisional")

    def __init__(self) -> None:
        self.consulted = 0
        """A bit for each input that the current question has used."""
        self.depth = 0
        self.ledger: Ledger | None = None
        self.provisional: list[tuple[Memo, object]] = []


class _Thread(threading.local):
    """Its attributes are slow to reach, so it has only one."""

    def __init__(self) -> None:
        self.inquiry = _Inquiry()


_thread = _Thread()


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
            memo, key = subject.memo, (work, subject, others)
            entry = memo.get(key)
            if entry is not None and entry is not _PENDING:
                answer, used = entry
                if used:
                    # A large project makes long numbers, which `|` copies even beside a zero.
                    inquiry = _thread.inquiry
                    inquiry.consulted = inquiry.consulted | used if inquiry.consulted else used
                return answer
            inquiry = _thread.inquiry
            outer = inquiry.consulted
            is_deep = inquiry.depth >= MAX_DEPTH.size
            if can_recur and (
                entry is _PENDING or (is_deep and MAX_DEPTH.is_passed_by(inquiry.depth + 1))
            ):
                inquiry.consulted |= _PROVISIONAL
                return on_cycle
            memo[key], inquiry.consulted = _PENDING, 0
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
                if outer:
                    used = inquiry.consulted
                    inquiry.consulted = outer | used if used else outer
                if not inquiry.depth and inquiry.consulted & _PROVISIONAL:
                    _forget_provisional_answers(inquiry)

        return ask

    return decorate


def _forget_provisional_answers(inquiry: _Inquiry) -> None:
    inquiry.consulted ^= _PROVISIONAL
    while inquiry.provisional:
        memo, key = inquiry.provisional.pop()
        memo.pop(key, None)


class Ledger:
    """The inputs that answers rest on, and their gaps. A remembered answer brings both with it."""

    def __init__(self) -> None:
        self._keys = Numbering[Hashable]([None])  # The first bit is `_PROVISIONAL`.
        self._of_kind: dict[type, int] = {}

    def consult(self, key: Hashable) -> None:
        count = len(self._keys.items)
        number = self._keys.number_of(key)
        bit, inquiry = 1 << number, _thread.inquiry
        if number == count:
            self._of_kind[type(key)] = self._of_kind.get(type(key), 0) | bit
        inquiry.consulted = inquiry.consulted | bit if inquiry.consulted else bit

    @property
    def size(self) -> int:
        """The number of different keys that have been consulted."""
        return len(self._keys.items) - 1

    def start_afresh(self) -> None:
        _thread.inquiry.consulted, _thread.inquiry.ledger = 0, self

    def consulted(self, kind: type[T]) -> list[T]:
        """Since this thread last started afresh."""
        used = _thread.inquiry.consulted & self._of_kind.get(kind, 0)
        return cast(list[T], self._keys.unpack(used))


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
    """A bound on the model's work. docs/architecture.md lists each."""

    size: int
    counted: str

    def __str__(self) -> str:
        return f"{self.size} {self.counted}"

    def is_passed_by(self, count: int) -> bool:
        """If so, every answer that rests on this one remembers it."""
        if count > self.size and _thread.inquiry.ledger:
            _thread.inquiry.ledger.consult(self)
        return count > self.size

    def first(self, items: Iterable[T]) -> Iterator[T]:
        """It counts as passed only if one more is asked for."""
        for count, item in enumerate(items, 1):
            if self.is_passed_by(count):
                return
            yield item


# Python 3.12 caps recursion through C, and each question takes a few such frames.
MAX_DEPTH = Limit(120, "steps from a value to its source")
