"""Write the notes that tell the user where a finding may have been missed."""

import os
from collections.abc import Iterable, Iterator

from reactlint.base.findings import FileResult, shown_path
from reactlint.config.environment import Environment


def notes_of(results: list[FileResult]) -> Iterator[str]:
    """Yield a note for each import, statement or folder that could not be read."""
    return _shortened(note for result in results for note in result.notes)


def environment_notes(environments: Iterable[Environment]) -> Iterator[str]:
    """Yield a note for each environment that could not be read."""
    return _shortened(note for environment in environments for note in environment.notes)


def limit_notes(results: list[FileResult], in_detail: bool, has_findings: bool) -> list[str]:
    """Return a note for each file that reached a limit, or at most one short note for all.

    The short note warns that a clean result may be incomplete, so a run with findings omits it.
    """
    limited = [result for result in results if result.limits]
    if in_detail:
        return [
            f"{shown_path(result.path)}: the analysis stopped at {'; '.join(result.limits)}"
            for result in limited
        ]
    if has_findings or not limited:
        return []
    files = "1 file" if len(limited) == 1 else f"{len(limited)} files"
    return [f"{files} reached a limit of the analysis; see --show-limits"]


def _shortened(notes: Iterable[str]) -> Iterator[str]:
    here = os.path.join(os.getcwd(), "")
    return (note.removeprefix(here) for note in notes)
