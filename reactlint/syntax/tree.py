"""A module as nested statements and scopes."""

from __future__ import annotations

import os
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from operator import attrgetter
from typing import Any

import libcst as cst

from reactlint.base.query import Gap, Memo, query
from reactlint.config.project import Project
from reactlint.syntax.imports import Import, split_import
from reactlint.syntax.mask import mask
from reactlint.syntax.parse import MAX_CHAIN_TOKENS, Tree, chain_is_too_long, parse, parse_bounded

CLAUSES = ("elif", "else", "except", "finally")
_DEFINED_NAME = re.compile(r"(?:async\W+)?\w+\W+([^\s(\[:\\]+)")
_ASSIGNED_ALIAS = re.compile(r"\n[ \t]*+(\w++) *+= *+(?:\w++\.)*+(\w++) *+(?=\n)")
_WORD = re.compile(r"\w+")
_PUNCTUATION = {code: " " for code in range(128) if not _WORD.match(chr(code))}
_SCANS_BEFORE_INDEXING = 300


class Statement:
    """A simple statement, a decorator, or the header of a block such as `try:` or `else:`.

    `keyword` is its first word after any `async` or `lazy`, and empty for an expression or
    an assignment.
    `opener` is the `if`, `try` or loop that a clause belongs to. It stands at `index` in `listing`,
    followed by its block, up to `stop`.
    """

    __slots__ = (
        "defines end index keyword listing module opener parent parsed scope start stop".split()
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
        self.parsed: Tree | None = None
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
    def line(self) -> int:
        return self.module.position(self.start)[0]

    @property
    def tree(self) -> Tree:
        """Parsed on first use. What does not parse reads as `pass` and is noted as damage."""
        if self.parsed is None:
            damage = self.module.damage
            tree = None if self in damage else parse_bounded(self.keyword, self.text, self.code)
            if tree is None:
                too_long = f"an expression is longer than the limit of {MAX_CHAIN_TOKENS} tokens"
                damage.setdefault(
                    self, too_long if chain_is_too_long(self.code) else "invalid syntax"
                )
                tree = parse("pass", "pass")
                assert tree
            self.parsed = tree
        if self in self.module.damage:
            module = self.module
            module.project.ledger.consult(Gap(module.path, self.line, module.damage[self]))
        return self.parsed

    @property
    def node(self) -> Any:
        return self.tree.root

    @property
    def memo(self) -> Memo:
        return self.scope.memo

    @property
    def is_async(self) -> bool:
        """`async def`, `async for` or `async with`."""
        return bool(self.keyword) and self.module.code.startswith("async", self.start)

    @property
    def does_nothing(self) -> bool:
        """`pass`, `...` or a docstring."""
        if self.keyword or not self.code.endswith(('"', "...")):
            return self.keyword == "pass"
        is_one_string = not self.code.lstrip("rRuU").strip('"')
        value = None if is_one_string or type(self.node) is not cst.Expr else self.node.value
        return is_one_string or isinstance(value, cst.Ellipsis | cst.ConcatenatedString)

    @property
    def imports(self) -> tuple[Import, ...]:
        return split_import(self.code) if self.keyword in ("import", "from") else ()

    @property
    def awaits(self) -> bool:
        """Whether it hands control to the event loop."""
        if self.defines:
            return False
        if "async" in self.code and any(it.asynchronous for it in self.tree.find(cst.CompFor)):
            return True
        return self.is_async or ("await" in self.code and bool(self.tree.find(cst.Await)))

    @property
    def reads(self) -> frozenset[str]:
        """The variables that it uses: plain names, and attributes of `self` as `self.x`."""
        return frozenset() if self.imports else self.tree.reads

    @property
    def binds(self) -> frozenset[str]:
        """The variables that it assigns to, or to a part of."""
        if self.defines:
            return frozenset([self.defines.name])
        if imports := self.imports:
            return frozenset(it.binds for it in imports)
        may_bind = self.keyword in ("with", "for", "except", "case") or "=" in self.code
        return self.tree.binds if may_bind else frozenset()

    def mentions(self, variables: Collection[str]) -> bool:
        """Whether it reads or binds one of them."""
        code = self.code
        if not any(name.rpartition(".")[2] in code for name in variables):
            return False
        return not (self.reads.isdisjoint(variables) and self.binds.isdisjoint(variables))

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
        self.memo: Memo = {}
        named = _DEFINED_NAME.match(module.code, header.start, header.end) if header else None
        self.name = named[1] if named else ""
        self.name_offsets = named.span(1) if named else (header.start if header else 0,) * 2
        self.is_async = header is not None and header.is_async

    def __repr__(self) -> str:
        return f"<{self.module.path} {self.dotted_name}>"

    @property
    def dotted_name(self) -> str:
        outer = self.parent.dotted_name if self.parent else ""
        return f"{outer}.{self.name}" if outer else self.name

    @property
    def called_as(self) -> str:
        """The name that its users write: a special method is run by way of its class."""
        is_special = self.name.startswith("__") and self.name.endswith("__")
        return self.parent.name if is_special and self.parent else self.name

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
        return self.module.unfold(self)

    @cached_property
    def offsets(self) -> tuple[int, int]:
        """Of the body."""
        if self.header:
            return self.header.end, self.header.block_end
        return 0, len(self.module.code)

    @query()
    def mentioning(self, word: str) -> list[Statement]:
        """The statements that hold a word, nested scopes included: the only ones worth parsing."""
        return self.module.mentioning(word, *self.offsets)

    def calling(self, word: str) -> list[Statement]:
        """Those in which it may be called."""
        called = re.compile(rf"{word}[\s\\)]*\(")
        return [line for line in self.mentioning(word) if called.search(line.code)]

    @cached_property
    def checks_types(self) -> bool:
        return self.is_function and self.module.code.find("isinstance", *self.offsets) >= 0

    @cached_property
    def yields(self) -> list[Statement]:
        """The statements that make it a generator."""
        return [line for line in self.mentioning("yield") if line.scope is self]

    def is_same_as(self, other: Scope) -> bool:
        """Also across the linted text and its copy on disk, which another module may import."""
        if self.module is other.module:
            return self is other
        return (self.module.path, self.dotted_name) == (other.module.path, other.dotted_name)

    def outward(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent


class Module:
    """`outline.read_module` makes one, and fills in its statements."""

    def __init__(
        self, path: str, text: str, project: Project, unfold: Callable[[Scope], list[Statement]]
    ) -> None:
        self.path, self.folder, self.project = path, os.path.dirname(path), project
        self.unfold, self.is_a_stub = unfold, path.endswith(".pyi")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.text = text if text.endswith("\n") else text + "\n"
        self.code, self.comments = mask(self.text)
        self.statements: list[Statement] = []
        self.damage: dict[Statement, str] = {}
        self.scope = Scope(self, None)
        self.memo = self.scope.memo
        self._scanned = 0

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
        for found in _WORD.finditer(self.code):
            offsets.setdefault(found[0], []).append(found.start())
        return offsets

    @cached_property
    def _aliases(self) -> list[tuple[str, str]]:
        """Each `import old as new` and `new = module.old`, as (old, new)."""
        imports = (
            it for key in ("from", "import") for line in self.by_keyword[key] for it in line.imports
        )
        found = [
            (it.member or it.module.rpartition(".")[2], it.alias) for it in imports if it.alias
        ]
        return found + [(old, new) for new, old in _ASSIGNED_ALIAS.findall(self.code)]

    def with_aliases(self, names: Iterable[str]) -> frozenset[str]:
        """The words that may spell these names here. The model says whether one does."""
        return self._with_aliases(frozenset(names))

    @query()
    def _with_aliases(self, names: frozenset[str]) -> frozenset[str]:
        return names | {new for old, new in self._aliases if old in names}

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
