"""Wait on a condition, with a deadline. Importing this loads none of the linter."""

from reactlint.testing.retries import Attempt, Attempts, eventually
from reactlint.testing.streams import Expectation, Should, should

__all__ = ["Attempt", "Attempts", "Expectation", "Should", "eventually", "should"]
