"""Which options of `check` cannot be given together."""

from collections.abc import Set

import click

from reactlint import reports

STANDARD_INPUT = "standard input"

_MACHINE_READABLE_FORMATS = [
    f"--output-format {name}" for name in reports.FORMATS if name not in reports.FOR_PEOPLE
]
_BASELINE_UPDATES = ("--write-baseline", "--prune-baseline")
_NOT_WITH_UPDATES = ("--no-baseline", "--diff", "--errors-only", STANDARD_INPUT)
_CONFLICTS = [
    ("--config", "--isolated"),
    ("--baseline", "--no-baseline"),
    ("--changed-since", STANDARD_INPUT),
    _BASELINE_UPDATES,
    *((update, other) for update in _BASELINE_UPDATES for other in _NOT_WITH_UPDATES),
    *(("--diff", other) for other in ("--statistics", *_MACHINE_READABLE_FORMATS)),
]


def refuse_conflicts(given: Set[str]) -> None:
    """Raise a usage error if two of the given options cannot be used together."""
    for one, other in _CONFLICTS:
        if {one, other} <= given:
            raise click.UsageError(f"{one} cannot be used with {other}")


def can_be_added(option: str, given: Set[str]) -> bool:
    """Return True if the option has not been given, and conflicts with none that has."""
    together = {option, *given}
    return option not in given and not any(set(pair) <= together for pair in _CONFLICTS)
