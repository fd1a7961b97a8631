"""Blanks out strings and comments, so that regular expressions see only code."""

import re

UNTERMINATED = "\0"
ARGUMENTS = r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
"""A pattern for a call's arguments in masked code, nested up to three deep."""

_STRING = "|".join(
    rf"{q}{q}{q}(?:[^{q}\\]++|\\.|{q}(?!{q}{q}))*+{q}{q}{q}|{q}(?!{q}{q})(?:[^{q}\\\n]++|\\.)*+{q}"
    for q in "\"'"
)
_TOKEN = re.compile(rf"#[^\n]*|{_STRING}|\"([^\n]*)|'([^\n]*)", re.DOTALL)
_WHOLE_STRING = re.compile(_STRING, re.DOTALL)
_TEMPLATE_PREFIX = re.compile(r"(?<!\w)(?:[ft]r?|r[ft])$", re.IGNORECASE)
_IN_TEXT = re.compile(r"\\[^{}]|[{}\"'\n]")
_IN_FIELD = re.compile(r"#[^\n]*|[(\[{}\]):\"']")
_NOT_A_FIELDS_WORD = re.compile(r"^[^{]+|\}[^{}]*+(?=\{|\Z)|\b(?:lambda|yield)\b|\W")
_MAX_TEMPLATE_NESTING = 100


def mask(text: str) -> tuple[str, list[tuple[int, int]]]:
    """Return the masked text, which has the same length, and the offsets of its comments.

    Comments become spaces and strings become runs of `"`. An f-string keeps the words of its
    fields, which are code.
    """
    pieces: list[str] = []
    comments, done = [], 0
    search = _TOKEN.search
    while token := search(text, done):
        start, end = token.span()
        if text[start] == "#":
            comments.append((start, end))
            blank = " " * (end - start)
        elif text[start - 1] in "fFtTrR" and _is_template(text, start):
            if closed := _end_of_template(text, start, 0):
                end = closed
                blank = f'"{_NOT_A_FIELDS_WORD.sub(_spaces, text[start + 1 : end - 1])}"'
            else:
                blank = UNTERMINATED * (end - start)
        else:
            blank = (UNTERMINATED if token.lastindex else '"') * (end - start)
        pieces += (text[done:start], blank)
        done = end
    pieces.append(text[done:])
    return "".join(pieces), comments


def _spaces(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _is_template(text: str, quote_at: int) -> bool:
    return _TEMPLATE_PREFIX.search(text, max(0, quote_at - 2), quote_at) is not None


def _end_of_template(text: str, start: int, nesting: int) -> int | None:
    """Return the offset after an f-string or a t-string, or None if it is never closed.

    Since Python 3.12, a field may contain its string's own quote, comments and line breaks.
    """
    quote = text[start] * 3 if text.startswith(text[start] * 3, start) else text[start]
    return _end_of_text(text, start + len(quote), quote, quote, nesting)


def _end_of_text(text: str, start: int, quote: str, closer: str, nesting: int) -> int | None:
    """Return the offset after `closer`, which ends an f-string's text or a format spec."""
    at: int | None = start
    while at and (token := _IN_TEXT.search(text, at)):
        at = token.end()
        if text.startswith(closer, token.start()):
            return token.start() + len(closer)
        if token[0] == "\n" and len(closer) == 1 and closer == quote:
            return None
        if token[0] == "{":
            doubled = closer == quote and text.startswith("{", at)
            at = at + 1 if doubled else _end_of_field(text, at, quote, nesting + 1)
    return None


def _end_of_field(text: str, start: int, quote: str, nesting: int) -> int | None:
    """Return the offset after the `}` that closes a replacement field, or None if there is none."""
    depth = 0
    at: int | None = start
    while at and nesting < _MAX_TEMPLATE_NESTING and (token := _IN_FIELD.search(text, at)):
        at, char = token.end(), token[0]
        if char in "\"'":
            if _is_template(text, token.start()):
                at = _end_of_template(text, token.start(), nesting)
            else:
                string = _WHOLE_STRING.match(text, token.start())
                at = string.end() if string else None
        elif char in "([{":
            depth += 1
        elif depth:
            depth -= char in ")]}"
        elif char == "}":
            return at
        elif char == ":":
            return _end_of_text(text, at, quote, "}", nesting)
    return None
