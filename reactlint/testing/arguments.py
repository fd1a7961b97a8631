"""Reject arguments with which a wait would check nothing or never end."""

from __future__ import annotations

import math
import reprlib
from numbers import Real
from typing import Any, Union

ExceptionTypes = Union[type[BaseException], tuple[type[BaseException], ...]]

_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = 200


def short_repr(value: object) -> str:
    """Return the value's `repr`, shortened for an error message."""
    return _SHORT.repr(value)


def validate_seconds(seconds: Any, name: str) -> float:
    """Return the argument as a float, or raise if it is not a duration."""
    is_number = isinstance(seconds, (float, int, Real)) and not isinstance(seconds, bool)
    if is_number and 0 <= float(seconds) < math.inf:
        return float(seconds)
    problem = f"{name} must be a finite number of seconds, 0 or more, not {short_repr(seconds)}"
    raise ValueError(problem) if is_number else TypeError(problem)


def validate_exception_types(given: ExceptionTypes, name: str) -> tuple[type[BaseException], ...]:
    """Return the argument as a tuple, or raise if it holds anything but exception classes."""
    kinds = given if isinstance(given, tuple) else (given,)
    if not all(isinstance(kind, type) and issubclass(kind, BaseException) for kind in kinds):
        raise TypeError(
            f"{name} takes an exception class or a tuple of them, not {short_repr(given)}"
        )
    return kinds
