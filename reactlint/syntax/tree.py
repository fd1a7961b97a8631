"""A module as nested statements and scopes."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import takewhile
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from reactlint.syntax import outline
from reactlint.syntax.mask import mask
from reactlint.syntax.parse import MAX_CHAIN_TOKENS, Tree, chain_is_too_long, parse, parse_bounded
from reactlint.syntax.site import Site

if TYPE_CHECKING:
    from reactlint.inference.project import Project

CLAUSES = ("elif", "else", "except", "finally")
_DEFINED_NAME = re.compile(r"(?:async\W+)?\w+\W+([^\s(\[:\\]+)")
_IMPORT_ALIAS = re.compile(r"(\w++)\s+as\s+(\w+)")
_ASSIGNED_ALIAS = re.compile(r"\n[ \t]*+(\w++) *+= *+(?:\w++\.)*+(\w++) *+(?=\n)")
WORD = re.compile(r"\w+")
_PUNCTUATION = {code: " " for code in range(128) if not WORD.match(chr(code))}
_SCANS_BEFORE_INDEXING = 300


class Statement:
    """A simple statement, a decorator, or the header of a block such as `try:` or `else:`.

    `keyword` is its first word after any `async`; it is empty for expressions and assignments.
    `opener` is the `if`, `try` or loop that a clause belongs to. It stands at `index` in `listing`,
    followed by its block, up to `stop`.
    """

    __slots__ = (
        "_tree defines end index keyword listing module opener parent scope start stop".split()
    )

    def __init__(
        self,
        module: Module,
        listing: list[Statement],
        start: int,
        end: int,
        keyword: str,
        parent: Statement | None,
    ) -> None:
        """Appends itself to the listing."""
        self.module, self.listing, self.start, self.end = module, listing, start, end
        self.keyword, self.parent = keyword, parent
        self.scope: Scope = (parent.defines or parent.scope) if parent else module.scope
        self.index = len(listing)
        self.stop = self.index + 1
        self._tree: Tree | None = None
        self.defines: Scope | None = Scope(module, self) if keyword in ("def", "class") else None
        listing.append(self)
        above = self.previous if keyword in CLAUSES else None
        self.opener: Statement = above.opener if above else self

    def __repr__(self) -> str:
        return f"<{self.module.path}:{self.line} {self.text[:40]!r}>"

    @property
    def text(self) -> str:
        return self.module.text[self.start : self.end]

    @property
    def code(self) -> str:
        """The text with strings and comments blanked out."""
        return self.module.code[self.start : self.end]

    @property
    def comments(self) -> str:
        """Those on the lines right above it, in it and at its end."""
        module = self.module
        above = self.listing[self.index - 1].end if self.index else 0
        start = min(module.code.find("\n", above), self.start)
        end = module.code.find("\n", self.end)
        first = bisect_right(module.comments, (start, 0))
        spans = takewhile(lambda span: span[0] < end, module.comments[first : first + 20])
        return " ".join(module.text[a:b] for a, b in spans)

    @property
    def line(self) -> int:
        return self.module.position(self.start)[0]

    @property
    def tree(self) -> Tree:
        """Parsed on first use. What does not parse reads as `pass` and is noted as damage."""
        if self._tree is None:
            damage = self.module.damage
            tree = None if self in damage else parse_bounded(self.keyword, self.text, self.code)
            if tree is None:
                too_long = f"an expression is longer than the limit of {MAX_CHAIN_TOKENS} tokens"
                damage.setdefault(
                    self, too_long if chain_is_too_long(self.code) else "invalid syntax"
                )
                tree = parse("pass", "pass")
                assert tree
            self._tree = tree
        return self._tree

    @property
    def site(self) -> Site[Any]:
        return Site(self.tree.root, self)

    @property
    def body(self) -> list[Statement]:
        """The statements directly in this block."""
        return [statement for statement in self.inside() if statement.parent is self]

    def inside(self) -> Iterator[Statement]:
        """Every statement in this block, except the bodies of nested functions and classes."""
        if self.defines and self.defines.folded_end:
            return _own(self.defines.unfolded, 0, len(self.defines.unfolded))
        return _own(self.listing, self.index + 1, self.stop)

    @property
    def block_end(self) -> int:
        """The offset at which its block ends."""
        last = self.listing[self.stop - 1]
        return (last.defines.folded_end if last.defines else 0) or last.end

    def ancestors(self) -> Iterator[Statement]:
        """The enclosing headers within the same scope, innermost first."""
        parent = self.parent
        while parent and not parent.defines:
            yield parent
            parent = parent.parent

    def contains(self, other: Statement) -> bool:
        return self.module is other.module and self.start <= other.start < self.block_end

    @property
    def next(self) -> Statement | None:
        """The next statement or clause in the same block."""
        statements = self.listing
        if self.stop < len(statements) and statements[self.stop].parent is self.parent:
            return statements[self.stop]
        return None

    @property
    def previous(self) -> Statement | None:
        other = self.listing[self.index - 1] if self.index else self.parent
        while other and other is not self.parent and other.parent is not self.parent:
            other = other.parent
        return None if other is self.parent else other

    def clauses(self) -> list[Statement]:
        """The `elif`, `else`, `except` and `finally` clauses that follow this header."""
        found, clause = [], self.next
        while clause and clause.keyword in CLAUSES:
            found.append(clause)
            clause = clause.next
        return found


class Scope:
    """A module, class or function. Only a module has no `header`."""

    def __init__(self, module: Module, header: Statement | None) -> None:
        self.module, self.header = module, header
        self.parent = header.scope if header else None
        self.is_function = header is not None and header.keyword == "def"
        self.is_class = header is not None and not self.is_function
        self.folded_end = 0
        """Where the body ends, if it is left to be outlined when it is asked for."""
        self.memo: dict[object, Any] = {}
        self._mentions: dict[str, list[Statement]] = {}
        named = _DEFINED_NAME.match(module.code, header.start, header.end) if header else None
        self.name = named[1] if named else ""
        self.name_offsets = named.span(1) if named else (header.start if header else 0,) * 2
        self.is_async = header is not None and module.code.startswith("async", header.start)

    def __repr__(self) -> str:
        return f"<{self.module.path} {self.dotted_name}>"

    @property
    def dotted_name(self) -> str:
        outer = self.parent.dotted_name if self.parent else ""
        return f"{outer}.{self.name}" if outer else self.name

    @cached_property
    def decorators(self) -> list[Statement]:
        found, above = [], self.header.previous if self.header else None
        while above and above.keyword == "@":
            found.append(above)
            above = above.previous
        return found[::-1]

    @cached_property
    def statements(self) -> list[Statement]:
        """Its own statements at every depth, in source order."""
        if self.header:
            return list(self.header.inside())
        return list(_own(self.module.statements, 0, len(self.module.statements)))

    @cached_property
    def unfolded(self) -> list[Statement]:
        return outline.outline_body(self)

    @cached_property
    def offsets(self) -> tuple[int, int]:
        """Of the body."""
        if self.header:
            return self.header.end, self.header.block_end
        return 0, len(self.module.code)

    def mentioning(self, word: str) -> list[Statement]:
        """The statements that hold a word, nested scopes included."""
        if word not in self._mentions:
            self._mentions[word] = self.module.mentioning(word, *self.offsets)
        return self._mentions[word]

    def outward(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent


class Module:
    def __init__(self, path: str, text: str, project: Project, *, folded: bool = False) -> None:
        """`folded` keeps the bodies of functions out of `statements`: few are ever looked at."""
        self.path, self.project = path, project
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.text = text if text.endswith("\n") else text + "\n"
        self.code, self.comments = mask(self.text)
        self.statements: list[Statement] = []
        self.damage: dict[Statement, str] = {}
        self.scope = Scope(self, None)
        self._scanned = 0
        self._with_aliases: dict[frozenset[str], frozenset[str]] = {}
        outline.outline_module(self, folded)

    @cached_property
    def by_keyword(self) -> dict[str, list[Statement]]:
        found: dict[str, list[Statement]] = defaultdict(list)
        for statement in self.statements:
            found[statement.keyword].append(statement)
        return found

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(self.code.translate(_PUNCTUATION).split())

    @cached_property
    def _word_offsets(self) -> dict[str, list[int]]:
        offsets: dict[str, list[int]] = {}
        for found in WORD.finditer(self.code):
            offsets.setdefault(found[0], []).append(found.start())
        return offsets

    @cached_property
    def _aliases(self) -> list[tuple[str, str]]:
        """Each `import old as new` and `new = module.old`, as (old, new)."""
        found = []
        for statement in (*self.by_keyword["from"], *self.by_keyword["import"]):
            if "as" in statement.code:
                found += _IMPORT_ALIAS.findall(statement.code)
        return found + [(old, new) for new, old in _ASSIGNED_ALIAS.findall(self.code)]

    @cached_property
    def given_names(self) -> frozenset[str]:
        """The aliases that this module makes."""
        return frozenset(new for _, new in self._aliases)

    def with_aliases(self, names: Iterable[str]) -> frozenset[str]:
        """The names, and those that this module gives to the same things."""
        wanted = frozenset(names)
        if wanted not in self._with_aliases:
            self._with_aliases[wanted] = wanted | {
                new for old, new in self._aliases if old in wanted
            }
        return self._with_aliases[wanted]

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def statement_at(self, offset: int) -> Statement:
        """The last statement that starts at or before an offset."""
        found = _last_before(self.statements, offset)
        function = found.defines
        if function and function.folded_end and offset >= found.end and function.unfolded:
            return _last_before(function.unfolded, offset)
        return found

    def mentioning(self, word: str, start: int = 0, end: int | None = None) -> list[Statement]:
        code = self.code
        end = len(code) if end is None else end
        self._scanned += end - start
        if self._scanned > _SCANS_BEFORE_INDEXING * len(code):
            every = self._word_offsets.get(word, [])
            offsets = every[bisect_right(every, start - 1) : bisect_right(every, end - 1)]
        else:
            offsets, at = [], code.find(word, start, end) if word else -1
            while at >= 0:
                after = at + len(word)
                before, beyond = code[at - 1], code[after]
                if not (before.isalnum() or before == "_" or beyond.isalnum() or beyond == "_"):
                    offsets.append(at)
                at = code.find(word, after, end)
        return list(dict.fromkeys(map(self.statement_at, offsets)))


def _last_before(listing: list[Statement], offset: int) -> Statement:
    return listing[max(0, bisect_right(listing, offset, key=attrgetter("start")) - 1)]


def _own(listing: list[Statement], index: int, stop: int) -> Iterator[Statement]:
    while index < stop:
        statement = listing[index]
        yield statement
        index = statement.stop if statement.defines else index + 1
