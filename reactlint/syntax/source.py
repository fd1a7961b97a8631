"""Holds a module's text and searches it. Only the syntax layer may use this directly."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from functools import cached_property

from reactlint.syntax.mask import mask

_WORD = re.compile(r"\w+")
_PUNCTUATION = {code: " " for code in range(128) if not _WORD.match(chr(code))}
_SCANS_BEFORE_INDEXING = 300


class Source:
    """A module's text with Unix line ends. It is masked on first use."""

    def __init__(self, text: str) -> None:
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.text = text if text.endswith("\n") else text + "\n"
        self._scanned = 0

    @cached_property
    def _masked(self) -> tuple[str, list[tuple[int, int]]]:
        return mask(self.text)

    @cached_property
    def code(self) -> str:
        """Return the text with strings and comments blanked out."""
        return self._masked[0]

    @property
    def comments(self) -> list[tuple[int, int]]:
        return self._masked[1]

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(self.code.translate(_PUNCTUATION).split())

    @cached_property
    def _word_offsets(self) -> dict[str, list[int]]:
        offsets: dict[str, list[int]] = {}
        for found in _WORD.finditer(self.code):
            offsets.setdefault(found[0], []).append(found.start())
        return offsets

    def position(self, offset: int) -> tuple[int, int]:
        """Return the line and column of an offset, both counted from 1."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def offsets_of(self, word: str, start: int = 0, end: int | None = None) -> list[int]:
        """Return the offsets at which a whole word, or a dotted name, occurs in the code."""
        code = self.code
        end = len(code) if end is None else end
        self._scanned += end - start
        if self._scanned > _SCANS_BEFORE_INDEXING * len(code) and word.isidentifier():
            every = self._word_offsets.get(word, [])
            return every[bisect_left(every, start) : bisect_left(every, end)]
        offsets, at = [], code.find(word, start, end) if word else -1
        while at >= 0:
            after = at + len(word)
            before, beyond = code[at - 1], code[after]
            if not (before.isalnum() or before == "_" or beyond.isalnum() or beyond == "_"):
                offsets.append(at)
            at = code.find(word, after, end)
        return offsets


def joined(items: Iterable[str]) -> str:
    """Return a set of lines as one string, which is the form of a recorded answer."""
    return "\n".join(sorted(set(items)))


SEARCHES: dict[str, Callable[[Source, str], str]] = {
    "words among": lambda source, names: joined(source.words.intersection(names.split())),
    "words matching": lambda source, regex: joined(filter(re.compile(regex).match, source.words)),
    "has text": lambda source, text: "yes" if text in source.text else "",
    "has match": lambda source, regex: "yes" if re.search(regex, source.text) else "",
}
"""These questions are answered from the text alone, without an outline."""
