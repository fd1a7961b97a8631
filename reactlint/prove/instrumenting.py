"""Insert the probe's calls into source text."""

from collections.abc import Iterable
from typing import NamedTuple


class Wrapping(NamedTuple):
    """Text to put before and after a stretch of source. Neither may contain a line break."""

    start: int
    end: int
    before: str
    after: str = ""


def wrapped(text: str, wrappings: Iterable[Wrapping]) -> str:
    """Return the text with the wrappings applied. They may be nested, but must not overlap."""
    outermost_first = sorted(wrappings, key=lambda wrapping: (wrapping.start, -wrapping.end))
    insertions = []
    for depth, wrapping in enumerate(outermost_first):
        # At one offset, what closes comes before what opens, and the innermost closes first.
        insertions.append((wrapping.start, 1, depth, wrapping.before))
        insertions.append((wrapping.end, 0, -depth, wrapping.after))
    pieces, position = [], 0
    for offset, _, _, addition in sorted(insertions):
        pieces += [text[position:offset], addition]
        position = offset
    return "".join([*pieces, text[position:]])
