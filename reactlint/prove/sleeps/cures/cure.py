"""A proposed change that cures one sleep, and the reason why one is refused."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Self

from reactlint.authoring.rule import Change
from reactlint.prove.sleeps.verdicts import Judgement, Remedy
from reactlint.syntax.tree import Module

WAIT_FOR_THE_WORK = "wait for the work itself, with a join, a future, an event or `until`"
WATCH_THE_WINDOW = "wait for a later event that shows the work is over, or use `consistently`"
CONTROL_THE_CLOCK = "let the test set the clock or the timestamps, as with time-machine"


class Edits(NamedTuple):
    """The changes to one file. Imports are kept apart, because several cures may share one."""

    changes: Sequence[Change]
    imports: Sequence[tuple[str, str]] = ()
    """Each package to import, with the name to take from it or an empty string."""

    @classmethod
    def merged(cls, several: Collection[Self]) -> Self:
        """Return the edits as one, with what they share only once."""
        changes = {change for each in several for change in each.changes}
        return cls(sorted(changes), sorted({name for each in several for name in each.imports}))


class Cure(NamedTuple):
    judgement: Judgement
    remedy: Remedy
    edits: Mapping[Module, Edits]
    tests: Sequence[str]
    """Every test that the edits affect."""
    requirement: str = ""
    """The package that the tests need from then on, if any."""


class Refusal(Exception):
    """The message says why a cure does not fit, and `advice` what to write by hand."""

    def __init__(self, reason: str, advice: str = "") -> None:
        super().__init__(reason)
        self.advice = advice
