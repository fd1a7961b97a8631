"""What an experiment has shown, before suppressions and the baseline are applied."""

from typing import NamedTuple

from reactlint.authoring.rule import Fault, Rule
from reactlint.prove.trials import Outcome
from reactlint.syntax.tree import Statement

_LONGEST_QUOTE = 160


class Evidence(NamedTuple):
    rule: Rule
    fault: Fault
    test: str
    """The node id of the test that showed it."""
    margin: float | None = None
    replay: str = ""
    """A command that shows the failure."""
    definition: Statement | None = None
    """The test's `def`, if a suppression comment there also hides the finding."""


def headline(outcome: Outcome) -> str:
    """Return the first line of why a test did not pass, at a length that fits in a report."""
    line = outcome.message.partition("\n")[0]
    return line if len(line) <= _LONGEST_QUOTE else line[:_LONGEST_QUOTE] + "..."


def example_of(tests: list[str]) -> str:
    """Return the first of some tests for a note, as an example if there are more."""
    return f"for example {tests[0]}" if tests[1:] else tests[0]
