"""Defines the errors that the user has to fix, which are shown without a traceback."""

from collections.abc import Iterable


class ReactlintError(Exception):
    """A usage or settings error. The message names the cause."""


def did_you_mean(word: str, valid: Iterable[str]) -> str:
    """Return the end of an error message that suggests the closest valid word."""
    from difflib import get_close_matches

    spellings = {spelling.lower(): spelling for spelling in valid}
    nearest = get_close_matches(word.lower(), spellings, n=1, cutoff=0)
    return f"; did you mean `{spellings[nearest[0]]}`?" if nearest else ""
