"""Splits masked source into nested statements. This is the only hand-written parser."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from reactlint.config.project import Project
from reactlint.syntax import tree
from reactlint.syntax.mask import UNTERMINATED

MAX_BRACKET_DEPTH = 100
MAX_BLOCK_DEPTH = 100
# A pattern for deeper brackets takes longer to compile, so each is made only when it is needed.
_BRACKET_DEPTHS = (5, 16, MAX_BRACKET_DEPTH)

_HEADERS = "def class if elif else for while try except finally with".split()
_SIMPLE = "assert return raise import from pass break continue del global nonlocal".split()
_OPENS_A_BLOCK = frozenset([*_HEADERS, "match", "case"])
_KEYWORDS = {word: word for word in (*_HEADERS, *_SIMPLE, "@")}
_MODIFIER = r"async\b[ \t\f\\\n]*+|lazy\b[ \t\f\\\n]*+(?=(?:import|from)\b)"
_FIRST_WORD = rf"(?:{_MODIFIER})?+(@|\w*+)"
_STARTS_WITH = re.compile(_FIRST_WORD)
_INDENT = r"(?:[ \t\f]*+\\?\n)*+([ \t\f]*+)"
_NEXT_LINE = re.compile(rf"{_INDENT}(?=[^\n])")
_SEPARATOR = re.compile(r"[(\[{}\]);]|:(?!=)|\blambda\b")
_ODD_SPACE = re.compile(r"[^\S\0-\x7f]|\u200b")
_BLANK = " \t\f\\\n"


@cache
def _logical_line(depth: int) -> re.Pattern[str]:
    """Return a pattern for one logical line whose brackets are nested at most this deep."""
    brackets = "(?!)"
    for _ in range(depth):
        brackets = rf"[(\[{{](?:[^(\[{{}}\])\0]++|{brackets})*+[}}\])]"
    line = rf"(?:[^(\[{{}}\])\0\\\n]++|{brackets}|\\\n)*+"
    return re.compile(rf"{_INDENT}((?!\n){_FIRST_WORD}{line})\n")


def read_module(path: str, text: str, project: Project, *, folded: bool = False) -> tree.Module:
    """Return the module for a text. Code that cannot be split is recorded in `module.damage`.

    `folded` keeps the bodies of functions out of `module.statements` until they are asked for.
    """
    return OutlinedModule(path, text, project, folded)


class OutlinedModule(tree.Module):
    def __init__(self, path: str, text: str, project: Project, folded: bool) -> None:
        super().__init__(path, text, project)
        self._is_folded = folded

    def _record(self, question: str = "", argument: str = "") -> None:
        """Record nothing: findings always depend on all of the text that is being linted."""

    def _split(self) -> tree.Outline:
        code, statements = self._source.code, list[tree.Statement]()
        _Outliner(self, statements, self._is_folded).run(0, len(code), None)
        # Python refuses these outside strings and comments. They come with code from a web page.
        for space in () if code.isascii() else _ODD_SPACE.finditer(code):
            problem = f"U+{ord(space[0]):04X} is not an ordinary space"
            self._damage[tree.statement_among(statements, space.start())] = problem
        return tree.Outline(statements, list(self._damage.items()))

    def _split_body(self, function: tree.Scope) -> list[tree.Statement]:
        statements, header = list[tree.Statement](), function.header
        start = self._source.code.index("\n", header.end if header else 0) + 1
        _Outliner(self, statements, folded=False).run(start, function.folded_end, header)
        return statements


class _Outliner:
    def __init__(self, module: tree.Module, listing: list[tree.Statement], folded: bool) -> None:
        self._module, self._listing, self._folded = module, listing, folded
        self._blocks: list[tuple[int, tree.Statement | None]] = []

    def run(self, at: int, end: int, parent: tree.Statement | None) -> None:
        """Append the statements between two offsets to the listing."""
        module, listing, code = self._module, self._listing, self._module._source.code
        first = _NEXT_LINE.match(code, at)
        last_indent = first[1] if first and parent else ""
        self._blocks.append((_width(last_indent), parent))
        header: tree.Statement | None = None
        usual = _logical_line(_BRACKET_DEPTHS[0]).match
        while at < end:
            if line := usual(code, at):
                indent, text, word = line.groups()
                at, problem = line.end(), ""
            elif unusual := _unusual_line(code, at):
                indent, text, word, at, problem = unusual
            else:
                break
            start, text = at - len(text) - 1, text.rstrip(_BLANK) or text
            if header or indent != last_indent:
                problem = self._enter_or_leave(header, _width(indent)) or problem
                parent, last_indent = self._blocks[-1][1], indent
            keyword = _KEYWORDS.get(word, "")
            is_header = text[-1] == ":"
            if word in ("match", "case") and (is_header or (parent and parent.keyword == "match")):
                keyword = word
            opens = keyword in _OPENS_A_BLOCK
            if not problem and (not is_header if opens else ";" in text):
                header = self._add_parts(start, start + len(text), keyword, parent)
                continue
            statement = tree.Statement(module, listing, start, start + len(text), keyword, parent)
            header = statement if opens else None
            if problem:
                module._damage[statement] = problem
            elif keyword == "def" and self._folded and (skip := _end_of_body(code, at, indent)):
                assert statement.defines
                statement.defines.folded_end, at, header = skip - 1, skip, None
        if header:
            module._damage.setdefault(header, "expected an indented block")
        self._leave_blocks(0)

    def _enter_or_leave(self, header: tree.Statement | None, width: int) -> str:
        """Open or close blocks for a line of this indentation. Return the problem, if any."""
        blocks, damage = self._blocks, self._module._damage
        if width > blocks[-1][0]:
            if header is None:
                return "" if self._listing and self._listing[-1] in damage else "unexpected indent"
            if len(blocks) > MAX_BLOCK_DEPTH:
                return f"blocks are nested deeper than the limit of {MAX_BLOCK_DEPTH}"
            blocks.append((width, header))
            return ""
        if header:
            damage.setdefault(header, "expected an indented block")
        self._leave_blocks(width)
        return "" if width == blocks[-1][0] else "the indentation matches no outer block"

    def _leave_blocks(self, width: int) -> None:
        while len(self._blocks) > 1 and width <= self._blocks[-2][0]:
            if block := self._blocks.pop()[1]:
                block.stop = len(self._listing)

    def _add_parts(
        self, start: int, end: int, keyword: str, parent: tree.Statement | None
    ) -> tree.Statement | None:
        """Add the statements of a line such as `if ready: go(); stop()`.

        Return the header if its block is on the following lines.
        """
        module, listing, opens = self._module, self._listing, keyword in _OPENS_A_BLOCK
        parts = _split_line(module._source.code, start, end, opens)
        header = tree.Statement(module, listing, *next(parts), keyword, parent) if opens else None
        for part in parts:
            word = _first_word(module._source.code, part[0])
            tree.Statement(
                module, listing, *part, word if word in _SIMPLE else "", header or parent
            )
        if header is None:
            return None
        header.stop = len(listing)
        if header.stop > header.index + 1:
            return None
        module._damage[header] = "expected `:`"
        return header


def _unusual_line(code: str, at: int) -> tuple[str, str, str, int, str] | None:
    """Return the indentation, text, first word, end and problem of a deep or broken line."""
    first = _NEXT_LINE.match(code, at)
    if first is None:
        return None
    for depth in _BRACKET_DEPTHS[1:]:
        if line := _logical_line(depth).match(code, at):
            return line[1], line[2], line[3], line.end(), ""
    # Resume at the next line that is indented no deeper and does not close a bracket.
    start, end = first.end(), _next_dedent(code, first.end(), len(first[1]))
    text = code[start : end - 1] or code[start]
    return first[1], text, _first_word(code, start), start + len(text) + 1, _diagnose(text)


def _next_dedent(code: str, at: int, indent: int) -> int:
    found = _dedent(indent).search(code, at)
    return found.end() if found else len(code)


@lru_cache(maxsize=256)
def _dedent(indent: int) -> re.Pattern[str]:
    return re.compile(rf"\n(?=[ \t]{{0,{indent}}}+[^\s)\]}}])")


def _end_of_body(code: str, at: int, indent: str) -> int:
    """Return the end of a function's body if its indentation alone shows that, or else 0."""
    end = _next_dedent(code, at - 1, len(indent))
    body = code[at:end]
    is_whole = sum(map(body.count, "([{")) == sum(map(body.count, ")]}"))
    is_plain = not any(odd in body or odd in indent for odd in "\\\t\f")
    return at + len(body.rstrip()) + 1 if is_whole and is_plain and body.strip() else 0


def _first_word(code: str, start: int) -> str:
    found = _STARTS_WITH.match(code, start)
    return found[1] if found else ""


@lru_cache(maxsize=256)
def _width(indent: str) -> int:
    return len(indent.rpartition("\f")[2].expandtabs())


def _diagnose(text: str) -> str:
    """Return the most likely reason why a line could not be split."""
    if UNTERMINATED in text:
        return "a string is never closed"
    opened, closed = sum(map(text.count, "([{")), sum(map(text.count, ")]}"))
    if opened != closed:
        return "a bracket is never closed" if opened > closed else "a bracket is never opened"
    if opened > MAX_BRACKET_DEPTH:
        return f"brackets are nested deeper than the limit of {MAX_BRACKET_DEPTH}"
    return "invalid syntax"


def _split_line(code: str, start: int, end: int, has_header: bool) -> Iterator[tuple[int, int]]:
    """Yield the offsets of each statement on a line, starting with the header if there is one."""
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
