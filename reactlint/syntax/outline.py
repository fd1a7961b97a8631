"""Split masked source into nested statements: the only parser written here."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from reactlint.syntax.mask import UNTERMINATED
from reactlint.syntax.tree import Module, Statement

MAX_BRACKET_DEPTH = 100
MAX_BLOCK_DEPTH = 100
# A pattern for deeper brackets takes longer to compile, so each is made only when it is needed.
_BRACKET_DEPTHS = (5, 16, MAX_BRACKET_DEPTH)

_HEADERS = "def class if elif else for while try except finally with".split()
_SIMPLE = "assert return raise import from pass break continue del global nonlocal".split()
_OPENS_A_BLOCK = frozenset([*_HEADERS, "match", "case"])
_KEYWORDS = {word: word for word in (*_HEADERS, *_SIMPLE, "@")}
_FIRST_WORD = r"(?:async\b[ \t\f\\\n]*+)?+(@|\w*+)"
_STARTS_WITH = re.compile(_FIRST_WORD)
_INDENT = r"(?:[ \t\f]*+\\?\n)*+([ \t\f]*+)"
_NEXT_LINE = re.compile(rf"{_INDENT}(?=[^\n])")
_SEPARATOR = re.compile(r"[(\[{}\]);]|:(?!=)|\blambda\b")
_BLANK = " \t\f\\\n"

_Line = tuple[str, str, str, int, str]
"""Its indentation, its text, its first word, its offset, and what is wrong with it."""


@cache
def _logical_line(depth: int) -> re.Pattern[str]:
    brackets = "(?!)"
    for _ in range(depth):
        brackets = rf"[(\[{{](?:[^(\[{{}}\])\0]++|{brackets})*+[}}\])]"
    line = rf"(?:[^(\[{{}}\])\0\\\n]++|{brackets}|\\\n)*+"
    return re.compile(rf"{_INDENT}((?!\n){_FIRST_WORD}{line})\n")


def outline(module: Module) -> None:
    """Fill in `module.statements`. What cannot be split is noted in `module.damage`."""
    statements, damage = module.statements, module.damage
    blocks: list[tuple[int, Statement | None]] = [(0, None)]
    parent: Statement | None = None
    header: Statement | None = None
    last_indent = ""
    for indent, text, word, start, problem in _logical_lines(module.code):
        if header or indent != last_indent:
            problem = _enter_or_leave(module, blocks, header, _width(indent)) or problem
            parent, last_indent = blocks[-1][1], indent
        keyword = _KEYWORDS.get(word, "")
        is_header = text[-1] == ":"
        if word in ("match", "case") and (is_header or (parent and parent.keyword == "match")):
            keyword = word
        opens = keyword in _OPENS_A_BLOCK
        if problem or (is_header if opens else ";" not in text):
            statement = Statement(module, start, start + len(text), keyword, parent)
            header = statement if opens else None
            if problem:
                damage[statement] = problem
        else:
            header = _add_parts(module, start, start + len(text), keyword, parent)
    if header:
        damage.setdefault(header, "expected an indented block")
    for _, block in blocks:
        if block:
            block.stop = len(statements)


def _enter_or_leave(
    module: Module, blocks: list[tuple[int, Statement | None]], header: Statement | None, width: int
) -> str:
    """Open or close blocks for a line of this indentation, and say what is wrong with it."""
    if width > blocks[-1][0]:
        if header is None:
            follows_damage = module.statements and module.statements[-1] in module.damage
            return "" if follows_damage else "unexpected indent"
        if len(blocks) > MAX_BLOCK_DEPTH:
            return f"blocks are nested deeper than the limit of {MAX_BLOCK_DEPTH}"
        blocks.append((width, header))
        return ""
    if header:
        module.damage.setdefault(header, "expected an indented block")
    while len(blocks) > 1 and width <= blocks[-2][0]:
        if block := blocks.pop()[1]:
            block.stop = len(module.statements)
    return "" if width == blocks[-1][0] else "the indentation matches no outer block"


def _add_parts(
    module: Module, start: int, end: int, keyword: str, parent: Statement | None
) -> Statement | None:
    """For `if ready: go(); stop()`. Returns the header if its block is still to come."""
    opens = keyword in _OPENS_A_BLOCK
    parts = _split_line(module.code, start, end, opens)
    header = Statement(module, *next(parts), keyword, parent) if opens else None
    for part_start, part_end in parts:
        word = _first_word(module.code, part_start)
        Statement(module, part_start, part_end, word if word in _SIMPLE else "", header or parent)
    if header is None:
        return None
    header.stop = len(module.statements)
    if header.stop > header.index + 1:
        return None
    module.damage[header] = "expected `:`"
    return header


def _logical_lines(code: str) -> Iterator[_Line]:
    usual = _logical_line(_BRACKET_DEPTHS[0]).match
    at = 0
    while (line := usual(code, at)) or (first := _NEXT_LINE.match(code, at)):
        if line is None and first:
            deeper = (_logical_line(depth).match(code, at) for depth in _BRACKET_DEPTHS[1:])
            line = next(filter(None, deeper), None)
            if line is None:
                start, at = first.end(), _end_of_broken_line(code, first)
                text = code[start:at].rstrip() or code[start]
                yield first[1], text, _first_word(code, start), start, _diagnose(text)
        if line:
            indent, text, word = line.groups()
            at = line.end()
            yield indent, text.rstrip(_BLANK) or text, word, at - len(text) - 1, ""


def _first_word(code: str, start: int) -> str:
    found = _STARTS_WITH.match(code, start)
    return found[1] if found else ""


@lru_cache(maxsize=256)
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
            yield start, start + len(code[start:stop].rstrip(_BLANK))
            start, has_header = token.end(), False
            while start < end and code[start] in _BLANK:
                start += 1
    if start < end:
        yield start, end
