"""What the cures take from RL201, so that `prove` and the rule read a sleep alike."""

from typing import TYPE_CHECKING

# The rules stand beside the package in the source tree, and inside it once they are installed.
if TYPE_CHECKING:
    from rules.timing import _fixes as fixes
    from rules.timing import _retries as retries
    from rules.timing import sleep_as_wait
else:
    from reactlint.rules.timing import _fixes as fixes
    from reactlint.rules.timing import _retries as retries
    from reactlint.rules.timing import sleep_as_wait

__all__ = ["fixes", "retries", "sleep_as_wait"]
