"""What may have cost a finding, in words."""

import os
from collections.abc import Iterator

from reactlint.base.findings import FileResult, shown_path


def notes_of(results: list[FileResult]) -> Iterator[str]:
    """A limit is named once, however many files ran into it."""
    here = os.path.join(os.getcwd(), "")
    yield from (note.removeprefix(here) for result in results for note in result.notes)
    for limit in sorted({limit for result in results for limit in result.limits}):
        first, *others = (shown_path(it.path) for it in results if limit in it.limits)
        files = f"{first} and {len(others)} more" if others else first
        yield f"{files}: the analysis stopped at its limit of {limit}"
