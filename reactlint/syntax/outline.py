"""Split masked source into nested statements: the only parser written here."""

import re
from collections.abc import Iterator
from functools import cache

from reactlint.syntax.mask import UNTERMINATED
from reactlint.syntax.tree import Module, Scope, Statement

MAX_BRACKET_DEPTH = 100
MAX_BLOCK_DEPTH = 100
_USUAL_BRACKET_DEPTH = 6

_HEADERS = frozenset("def class if elif else for while try except finally with".split())
_SIMPLE = "assert return raise import from pass break continue del global nonlocal".split()
_KEYWORD = rf"(?:async[ \t\f\\\n]+)?({'|'.join([*sorted(_HEADERS), *_SIMPLE])})\b|(@)"
_STARTS_WITH_KEYWORD = re.compile(_KEYWORD)
_INDENT = r"(?:[ \t\f]*+\\?\n)*+([ \t\f]*+)"
_NEXT_LINE = re.compile(rf"{_INDENT}(?=[^\n])")
_SOFT_KEYWORD = re.compile(r"(match|case)\b")
_SEPARATOR = re.compile(r"[(\[{}\]);]|:(?!=)|\blambda\b")
_GAP = re.compile(r"[ \t\f\\\n]*")


@cache
def _logical_line(depth: int) -> re.Pattern[str]:
    inside = r"[^(\[{}\])\0]++"
    brackets = "(?!)"
    for _ in range(depth):
        brackets = rf"[(\[{{](?:{inside}|{brackets})*+[}}\])]"
    line = rf"(?:[^(\[{{}}\])\0\\\n]++|{brackets}|\\\n)++"
    return re.compile(rf"{_INDENT}(?:(?={_KEYWORD})|)({line})\n")


def outline(module: Module) -> None:
    """Fill in `module.statements`. What cannot be split is noted in `module.damage`."""
    statements = module.statements
    blocks: list[tuple[int, Statement | None]] = [(0, None)]
    indent, parent, scope = 0, None, module.scope
    header: Statement | None = None

    def add(start: int, end: int, keyword: str, parent: Statement | None) -> Statement:
        inside = scope if parent is None else parent.defines or parent.scope
        statement = Statement(module, len(statements), start, end, keyword, parent, inside)
        statements.append(statement)
        if keyword in ("def", "class"):
            statement.defines = Scope(module, statement)
        return statement

    for width, keyword, start, text, problem in _logical_lines(module.code):
        if header and width <= indent:
            module.damage.setdefault(header, "expected an indented block")
        if width > indent:
            if header and len(blocks) <= MAX_BLOCK_DEPTH:
                blocks.append((width, header))
                indent, parent = width, header
            elif header:
                problem = f"blocks are nested deeper than the limit of {MAX_BLOCK_DEPTH}"
            elif not (statements and statements[-1] in module.damage):
                problem = "unexpected indent"
        elif width < indent:
            while len(blocks) > 1 and width <= blocks[-2][0]:
                _close(blocks.pop()[1], len(statements))
            indent, parent = blocks[-1]
            if width != indent:
                problem = "the indentation matches no outer block"
        end = start + len(text)
        ends_in_colon = text[-1] == ":"
        if ends_in_colon or (parent and parent.keyword == "match"):
            keyword = keyword or (soft[1] if (soft := _SOFT_KEYWORD.match(text)) else "")
        opens = keyword in _HEADERS or keyword in ("match", "case")
        if problem or (ends_in_colon if opens else ";" not in text):
            statement = add(start, end, keyword, parent)
            header = statement if opens else None
            if problem:
                module.damage[statement] = problem
            continue
        parts = _split_line(module.code, start, end, opens)
        header = add(*next(parts), keyword, parent) if opens else None
        for part_start, part_end in parts:
            found = _STARTS_WITH_KEYWORD.match(module.code, part_start)
            add(part_start, part_end, (found[1] or "") if found else "", header or parent)
        if header and header.index < len(statements) - 1:
            _close(header, len(statements))
            header = None
        elif header:
            module.damage[header] = "expected `:`"
    if header:
        module.damage.setdefault(header, "expected an indented block")
    for _, block in blocks:
        _close(block, len(statements))


def _close(header: Statement | None, stop: int) -> None:
    if header:
        header.stop = stop


def _logical_lines(code: str) -> Iterator[tuple[int, str, int, str, str]]:
    """Each line's indentation, keyword, offset and text, and what is wrong with it."""
    usual = _logical_line(_USUAL_BRACKET_DEPTH).match
    at = 0
    while True:
        line = usual(code, at)
        if line is None:
            if not (first := _NEXT_LINE.match(code, at)):
                return
            line = _logical_line(MAX_BRACKET_DEPTH).match(code, at)
            if line is None:
                start, at = first.end(), _end_of_broken_line(code, first)
                text = code[start:at].rstrip() or code[start]
                found = _STARTS_WITH_KEYWORD.match(text)
                keyword = (found[1] or found[2]) if found else ""
                yield _width(first[1]), keyword, start, text, _diagnose(text)
                continue
        indent, keyword, decorator, text = line.groups()
        at = line.end()
        width = _width(indent) if "\t" in indent or "\f" in indent else len(indent)
        text = text.rstrip(" \t\f\\\n")
        if text:
            yield width, keyword or decorator or "", line.start(4), text, ""


def _width(indent: str) -> int:
    return len(indent.rpartition("\f")[2].expandtabs())


def _end_of_broken_line(code: str, first: re.Match[str]) -> int:
    """Resume at the next line that is indented no deeper and does not close a bracket."""
    resume = re.compile(rf"\n(?=[ \t]{{0,{len(first[1])}}}[^\s)\]}}])").search(code, first.end())
    return resume.end() if resume else len(code)


def _diagnose(text: str) -> str:
    if UNTERMINATED in text:
        return "a string is never closed"
    opened, closed = sum(map(text.count, "([{")), sum(map(text.count, ")]}"))
    if opened != closed:
        return "a bracket is never closed" if opened > closed else "a bracket is never opened"
    if opened > MAX_BRACKET_DEPTH:
        return f"brackets are nested deeper than the limit of {MAX_BRACKET_DEPTH}"
    return "invalid syntax"


def _split_line(code: str, start: int, end: int, has_header: bool) -> Iterator[tuple[int, int]]:
    """The parts of `if ready: go(); stop()`."""
    depth = lambdas = 0
    for token in _SEPARATOR.finditer(code, start, end):
        char = token[0]
        depth += (char in "([{") - (char in ")]}")
        if depth or char in ")]}":
            continue
        if char == "lambda":
            lambdas += 1
        elif char == ":" and lambdas:
            lambdas -= 1
        elif char == (":" if has_header else ";"):
            stop = token.end() if has_header else token.start()
            yield start, start + len(code[start:stop].rstrip(" \t\f\\\n"))
            gap = _GAP.match(code, token.end(), end)
            start, has_header = gap.end() if gap else end, False
    if start < end:
        yield start, end
