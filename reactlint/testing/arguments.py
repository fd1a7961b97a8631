"""Refuse arguments with which a wait would pass on nothing, or never end."""

import inspect
import math
import reprlib
from numbers import Real
from typing import Any, TypeVar

T = TypeVar("T")
ErrorKinds = type[BaseException] | tuple[type[BaseException], ...]

_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = 200


def shown(value: object) -> str:
    return _SHORT.repr(value)


def checked_seconds(seconds: Any, name: str) -> float:
    problem = f"{name} must be a finite number of seconds, 0 or more, not {shown(seconds)}"
    if isinstance(seconds, bool) or not isinstance(seconds, Real):
        raise TypeError(problem)
    if not 0 <= float(seconds) < math.inf:
        raise ValueError(problem)
    return float(seconds)


def checked_kinds(kind: ErrorKinds, name: str) -> tuple[type[BaseException], ...]:
    kinds = kind if isinstance(kind, tuple) else (kind,)
    if not all(isinstance(it, type) and issubclass(it, BaseException) for it in kinds):
        raise TypeError(f"{name} takes an exception class or a tuple of them, not {shown(kind)}")
    return kinds


def checked_answer(answer: T) -> T:
    """What a predicate gave, unless it is true only because it has not run."""
    if inspect.isawaitable(answer):
        if inspect.iscoroutine(answer):
            answer.close()
        kind = "an awaitable"
    elif inspect.isgenerator(answer) or inspect.isasyncgen(answer):
        kind = "a generator"
    elif inspect.ismethod(answer) or inspect.isbuiltin(answer):
        kind = "a method that was not called"
    else:
        return answer
    raise TypeError(f"the predicate returned {kind}, which is always true: {shown(answer)}")
