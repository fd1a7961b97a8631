"""Keep users' text as text."""

import re

from reactlint.base.findings import Span, shown_path

# Controls, line and paragraph separators, bidirectional overrides, and what is not a character.
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str, keep: str = "") -> str:
    return _UNPRINTABLE.sub(lambda it: it[0] if it[0] in keep else ascii(it[0])[1:-1], text)


def place(span: Span) -> str:
    return printable(f"{shown_path(span.path)}:{span.region.line}:{span.region.column}")


def counted(count: float, noun: str, plural: str = "") -> str:
    return f"{count:.10g} {noun if count == 1 else plural or noun + 's'}"
