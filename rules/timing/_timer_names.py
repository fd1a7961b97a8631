"""One timer, and what its name says about it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from reactlint.api import Site, constant, vocabulary

# From here on, a number with no unit may as well be milliseconds.
_MANY = 100


class Timer(NamedTuple):
    seconds: float
    """After which it may fire; 0 where that is not known."""
    is_tested: bool = False
    """The test chose it, and sleeps for longer."""
    fires_once: bool = False


def names_a_timer(name: str) -> bool:
    return name in vocabulary.PACING or name in vocabulary.EXPIRY


def fires_once(name: str) -> bool:
    is_an_end = name in vocabulary.DELAY or name in vocabulary.DEADLINE or name in vocabulary.EXPIRY
    return is_an_end and name not in vocabulary.POLLING


def seconds_of(length: Site[Any], name: str) -> Iterator[float]:
    """The earliest that it can mean."""
    number = constant(length)
    if number == 0:
        return  # It is switched off, or has fired by the first attempt.
    if isinstance(number, int | float):
        yield number / 1000 if number >= _MANY or name in vocabulary.MILLISECONDS else number
    elif number is not None:
        yield 0
