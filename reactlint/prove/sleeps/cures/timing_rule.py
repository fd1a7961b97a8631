"""What the cures take from RL201, so that `prove` and the rule read a sleep alike."""

from typing import TYPE_CHECKING

from reactlint.analysis.sleeps import Sleep

# The rules stand beside the package in the source tree, and inside it once they are installed.
if TYPE_CHECKING:
    from rules.timing import _fixes as fixes
    from rules.timing import _retries as retries
    from rules.timing import sleep_as_wait
    from rules.timing._early_errors import Failure
else:
    from reactlint.rules.timing import _fixes as fixes
    from reactlint.rules.timing import _retries as retries
    from reactlint.rules.timing import sleep_as_wait
    from reactlint.rules.timing._early_errors import Failure

__all__ = ["Failure", "fixes", "retries", "sleep_as_wait", "time_is_the_input"]


def time_is_the_input(sleep: Sleep) -> bool:
    """Return True if the sleep sets timestamps apart, is measured, or lets something expire."""
    statement = sleep.call.statement
    return (
        sleep_as_wait.spaces_steps_apart(statement)
        or sleep_as_wait.is_measured(statement)
        or sleep_as_wait.outlasts_an_expiry(sleep)
    )
