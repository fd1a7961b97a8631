"""What may have cost a finding, in words."""

import os
from collections.abc import Iterator

from reactlint.base.findings import FileResult, shown_path


def notes_of(results: list[FileResult]) -> Iterator[str]:
    """The limits share one note, however many files ran into them."""
    here = os.path.join(os.getcwd(), "")
    yield from (note.removeprefix(here) for result in results for note in result.notes)
    limits = sorted({limit for result in results for limit in result.limits})
    if limits:
        listed = "; ".join(f"{limit} ({_files_at(limit, results)})" for limit in limits)
        yield f"some code was followed only up to a limit: {listed}"


def _files_at(limit: str, results: list[FileResult]) -> str:
    first, *others = (it.path for it in results if limit in it.limits)
    return shown_path(first) + (f" and {len(others)} more" if others else "")
