"""Format text for a terminal or a log, so that a user's text cannot control either."""

import re

from reactlint.base.findings import Span, shown_path

# These are control characters, line and paragraph separators, bidirectional overrides, surrogates
# and noncharacters.
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str, keep: str = "") -> str:
    """Return the text with its unprintable characters escaped, except those in `keep`."""
    return _UNPRINTABLE.sub(
        lambda match: match[0] if match[0] in keep else ascii(match[0])[1:-1], text
    )


def place(span: Span) -> str:
    """Return the start of the span as `path:line:column`."""
    return printable(f"{shown_path(span.path)}:{span.region.line}:{span.region.column}")


def counted(count: float, noun: str, plural: str = "") -> str:
    """Return the count with its noun in the singular or plural, such as `2 files`."""
    return f"{count:.10g} {noun if count == 1 else plural or noun + 's'}"
