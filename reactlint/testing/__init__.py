"""Wait on a condition, with a deadline. This package needs only the standard library."""

from .conditions import Condition, until
from .retries import Attempt, Attempts, consistently, eventually
from .streams import Expectation, Should, should

__all__ = [
    "Attempt",
    "Attempts",
    "Condition",
    "Expectation",
    "Should",
    "consistently",
    "eventually",
    "should",
    "until",
]
