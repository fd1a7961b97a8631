"""Represents a module as nested statements and scopes.

The cache has to know what was read of an imported module. So every public way to its text or to a
folded function calls `Module._record`, and private members are for the syntax layer alone.
"""

from __future__ import annotations

import os
import re
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from reactlint.base.query import Gap, Memo, query
from reactlint.config.project import Project
from reactlint.syntax.imports import Import, split_import
from reactlint.syntax.source import SEARCHES, Source

if TYPE_CHECKING:
    from reactlint.syntax.parse import Tree

CLAUSES = ("elif", "else", "except", "finally")
_DEFINED_NAME = re.compile(r"(?:async\W+)?\w+\W+([^\s(\[:\\]+)")
_ASSIGNED_ALIAS = re.compile(r"\n[ \t]*+(\w++) *+= *+(?:\w++\.)*+(\w++) *+(?=\n)")


class Statement:
    """A simple statement, a decorator, or the header of a block such as `try:` or `else:`.

    `keyword` is its first word after any `async` or `lazy`. It is empty for an expression or an
    assignment. `opener` is the `if`, `try` or loop that a clause belongs to.

    `listing` is a flat list of statements in source order. This statement is `listing[index]`, and
    its block is `listing[index + 1 : stop]`.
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
        """Create a statement and append it to the listing."""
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
        return self.module._source.text[self.start : self.end]

    @property
    def code(self) -> str:
        """Return the text with strings and comments blanked out."""
        return self.module._source.code[self.start : self.end]

    @property
    def line(self) -> int:
        return self.module.position(self.start)[0]

    @property
    def tree(self) -> Tree:
        """Return the statement's libcst tree, which is parsed on first use.

        A statement that does not parse is treated as `pass`, and is recorded as damage.
        """
        module = self.module
        if self.parsed is None:
            # Checking the cache needs only the outline, and libcst is slow to import.
            from reactlint.syntax.parse import parse, parse_bounded, why_unparsed

            tree = None
            if self not in module._damage:
                tree = parse_bounded(self.keyword, self.text, self.code)
            if tree is None:
                module._damage.setdefault(self, why_unparsed(self.code))
                tree = parse("pass", "pass")
                assert tree
            self.parsed = tree
        if self in module._damage:
            module.project.ledger.consult(Gap(module.path, self.line, module._damage[self]))
        return self.parsed

    @property
    def node(self) -> Any:
        return self.tree.root

    @property
    def memo(self) -> Memo:
        return self.scope.memo

    @property
    def is_async(self) -> bool:
        """Return True for `async def`, `async for` and `async with`."""
        return bool(self.keyword) and self.module._source.code.startswith("async", self.start)

    @property
    def does_nothing(self) -> bool:
        """Return True for `pass`, `...` and a docstring."""
        if self.keyword or not self.code.endswith(('"', "...")):
            return self.keyword == "pass"
        is_one_string = not self.code.lstrip("rRuU").strip('"')
        return is_one_string or self.tree.is_placeholder

    @property
    def imports(self) -> tuple[Import, ...]:
        return split_import(self.code) if self.keyword in ("import", "from") else ()

    @property
    def awaits(self) -> bool:
        """Return True if the statement can hand control to the event loop."""
        if self.defines:
            return False
        code = self.code
        return self.is_async or (("await" in code or "async" in code) and self.tree.awaits)

    @property
    def reads(self) -> frozenset[str]:
        """Return the variables that the statement reads: plain names, and those like `self.x`."""
        return frozenset() if self.imports else self.tree.reads

    @property
    def binds(self) -> frozenset[str]:
        """Return the variables that the statement assigns to, in whole or in part."""
        if self.defines:
            return frozenset([self.defines.name])
        if imports := self.imports:
            return frozenset(import_.binds for import_ in imports)
        may_bind = self.keyword in ("with", "for", "except", "case") or "=" in self.code
        return self.tree.binds if may_bind else frozenset()

    def mentions(self, variables: Collection[str]) -> bool:
        """Return True if the statement reads or binds one of the variables."""
        code = self.code
        if not any(name.rpartition(".")[2] in code for name in variables):
            return False
        return not (self.reads.isdisjoint(variables) and self.binds.isdisjoint(variables))

    @property
    def body(self) -> list[Statement]:
        """Return the statements directly in this block."""
        return [statement for statement in self.inside() if statement.parent is self]

    def inside(self) -> Iterator[Statement]:
        """Yield every statement in this block, except the bodies of nested definitions."""
        if self.defines and self.defines.folded_end:
            return _without_nested_scopes(self.defines.unfolded, 0, len(self.defines.unfolded))
        return _without_nested_scopes(self.listing, self.index + 1, self.stop)

    @property
    def block_end(self) -> int:
        """Return the offset at which the statement's block ends."""
        self.module._record()
        return self._block_end

    @property
    def _block_end(self) -> int:
        last = self.listing[self.stop - 1]
        return (last.defines.folded_end if last.defines else 0) or last.end

    def ancestors(self) -> Iterator[Statement]:
        """Yield the enclosing headers within the same scope, innermost first."""
        parent = self.parent
        while parent and not parent.defines:
            yield parent
            parent = parent.parent

    def contains(self, other: Statement) -> bool:
        return self.module is other.module and self.start <= other.start < self._block_end

    @property
    def next(self) -> Statement | None:
        """Return the next statement or clause in the same block, or None."""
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
        """Return the `elif`, `else`, `except` and `finally` clauses that follow this header."""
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
        """The offset at which a folded function's body ends, or 0 if it is not folded."""
        self.memo: Memo = {}
        named = header and _DEFINED_NAME.match(module._source.code, header.start, header.end)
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
        """Return the name that callers write. For a special method, that is its class's name."""
        is_special = self.name.startswith("__") and self.name.endswith("__")
        return self.parent.name if is_special and self.parent else self.name

    @cached_property
    def decorators(self) -> list[Statement]:
        found, above = [], self.header.previous if self.header else None
        while above and above.keyword == "@":
            found.append(above)
            above = above.previous
        return found[::-1]

    @property
    def statements(self) -> list[Statement]:
        """Return the scope's statements at every depth, in source order, without nested scopes."""
        if self.header is None:
            self.module._record("outline")
        elif self.folded_end:
            self._record_body()
        return self._statements

    @cached_property
    def _statements(self) -> list[Statement]:
        header = self.header
        if header and not self.folded_end:
            return list(header.inside())
        listing = self._unfolded if header else self.module._outline.statements
        return list(_without_nested_scopes(listing, 0, len(listing)))

    @property
    def unfolded(self) -> list[Statement]:
        """Return every statement of a folded function, including those of nested scopes."""
        self._record_body()
        return self._unfolded

    @cached_property
    def _unfolded(self) -> list[Statement]:
        return self.module._split_body(self)

    def _record_body(self) -> None:
        assert self.header
        self.module._record("body", str(self.header.index))

    @property
    def offsets(self) -> tuple[int, int]:
        """Return the start and the end of the scope's body."""
        self.module._record()
        return self._offsets

    @property
    def _offsets(self) -> tuple[int, int]:
        if self.header:
            return self.header.end, self.header._block_end
        return 0, len(self.module._source.text)

    @query()
    def mentioning(self, word: str) -> list[Statement]:
        """Return the statements that contain a word or a dotted name, nested scopes included."""
        module = self.module
        offsets = module._source.offsets_of(word, *self._offsets)
        found = list(dict.fromkeys(map(module.statement_at, offsets)))
        is_nested = self.header and self.header.listing is not module._outline.statements
        # Otherwise the folded function that was searched has been recorded as a whole.
        if not (is_nested or (found and self.folded_end)):
            module._record("outline")
            module._record("bodies with word", word)
        return found

    def calling(self, word: str) -> list[Statement]:
        """Return the statements in which a word is followed by `(`, and so may be called."""
        called = re.compile(rf"{word}[\s\\)]*\(")
        return [statement for statement in self.mentioning(word) if called.search(statement.code)]

    @property
    def checks_types(self) -> bool:
        return self.is_function and bool(self.mentioning("isinstance"))

    @property
    def yields(self) -> list[Statement]:
        """Return the statements that make this function a generator."""
        return [statement for statement in self.mentioning("yield") if statement.scope is self]

    def is_same_as(self, other: Scope) -> bool:
        """Return True if two scopes are the same definition.

        A file can be loaded twice: once as the text being linted, and once as an import.
        """
        if self.module is other.module:
            return self is other
        return (self.module.path, self.dotted_name) == (other.module.path, other.dotted_name)

    def outward(self) -> Iterator[Scope]:
        """Yield this scope and then each scope around it."""
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent


class Outline(NamedTuple):
    """The statements outside folded functions, and the problems met in splitting them."""

    statements: list[Statement]
    damage: list[tuple[Statement, str]]


class Module(ABC):
    """One file's source. `outline.read_module` makes one."""

    def __init__(self, path: str, text: str, project: Project) -> None:
        self.path, self.folder, self.project = path, os.path.dirname(path), project
        self.is_a_stub = path.endswith(".pyi")
        self._source = Source(text)
        self._damage: dict[Statement, str] = {}
        self.scope = Scope(self, None)
        self.memo = self.scope.memo

    @abstractmethod
    def _split(self) -> Outline: ...

    @abstractmethod
    def _split_body(self, function: Scope) -> list[Statement]: ...

    @abstractmethod
    def _record(self, question: str = "", argument: str = "") -> None:
        """Record a dependency on an answer from `questions.py`, or else on the whole file."""

    @cached_property
    def _outline(self) -> Outline:
        return self._split()

    @property
    def _whole_source(self) -> Source:
        self._record()
        return self._source

    @property
    def text(self) -> str:
        return self._whole_source.text

    @property
    def code(self) -> str:
        """Return the text with strings and comments blanked out."""
        return self._whole_source.code

    @property
    def comments(self) -> list[tuple[int, int]]:
        return self._whole_source.comments

    @property
    def line_starts(self) -> list[int]:
        return self._whole_source.line_starts

    @property
    def words(self) -> frozenset[str]:
        """Return every word of the code. For an imported module, prefer `has_word`."""
        return self._whole_source.words

    def has_word(self, word: str) -> bool:
        """Return True if a word occurs in the code."""
        return bool(self._search("words among", word))

    def words_among(self, names: Iterable[str]) -> frozenset[str]:
        """Return those of the names that occur in the code."""
        return frozenset(self._search("words among", " ".join(sorted(names))).split())

    def words_matching(self, regex: str) -> frozenset[str]:
        """Return the words of the code that match a regular expression from their start."""
        return frozenset(self._search("words matching", regex).split())

    def has_text(self, text: str) -> bool:
        """Return True if a text occurs anywhere, even in a string or a comment."""
        return bool(self._search("has text", text))

    def has_match(self, regex: str) -> bool:
        """Return True if a regular expression matches anywhere, even in a string or a comment."""
        return bool(self._search("has match", regex))

    def _search(self, question: str, argument: str) -> str:
        return SEARCHES[question](self._source, argument)

    def position(self, offset: int) -> tuple[int, int]:
        return self._whole_source.position(offset)

    @property
    def damage(self) -> dict[Statement, str]:
        """Return the problem with each statement that has so far failed to split or to parse."""
        self._record()
        _ = self._outline
        return self._damage

    @property
    def statements(self) -> list[Statement]:
        self._record("outline")
        return self._outline.statements

    @property
    def by_keyword(self) -> dict[str, list[Statement]]:
        self._record("outline")
        return self._by_keyword

    @cached_property
    def _by_keyword(self) -> dict[str, list[Statement]]:
        found: dict[str, list[Statement]] = defaultdict(list)
        for statement in self._outline.statements:
            found[statement.keyword].append(statement)
        return found

    def with_aliases(self, names: Iterable[str]) -> frozenset[str]:
        """Return the names together with their possible aliases in this module.

        An alias is only a candidate. Inference has to confirm what it refers to.
        """
        return self._with_aliases(frozenset(names))

    @query()
    def _with_aliases(self, names: frozenset[str]) -> frozenset[str]:
        self._record("aliases", " ".join(sorted(names)))
        return names | self._aliases_of(names)

    def _aliases_of(self, names: Collection[str]) -> set[str]:
        return {new for old, new in self._aliases if old in names}

    @cached_property
    def _aliases(self) -> list[tuple[str, str]]:
        """Return an (old, new) pair for each `import old as new` and each `new = module.old`."""
        statements = (*self._by_keyword["from"], *self._by_keyword["import"])
        renamed = (
            import_ for statement in statements for import_ in statement.imports if import_.alias
        )
        found = [
            (import_.member or import_.module.rpartition(".")[2], import_.alias)
            for import_ in renamed
        ]
        return found + [(old, new) for new, old in _ASSIGNED_ALIAS.findall(self._source.code)]

    def mentioning(self, word: str) -> list[Statement]:
        """Return the statements that contain a word or a dotted name."""
        return self.scope.mentioning(word)

    def statement_at(self, offset: int) -> Statement:
        """Return the last statement that starts at or before an offset."""
        statements = self.statements
        found = statement_among(statements, offset)
        if found.listing is not statements:
            found.listing[0].scope._record_body()
        return found

    def _folded_function_at(self, offset: int) -> Scope | None:
        return _folded_after(_last_before(self._outline.statements, offset), offset)


def only_statement(body: list[Statement]) -> Statement | None:
    """Return the call, assignment or `return` that is all of a body, apart from a docstring."""
    if len(body) > 2:
        return None
    effective = [statement for statement in body if not statement.does_nothing]
    return effective[0] if len(effective) == 1 and effective[0].keyword in ("", "return") else None


def statement_among(outline: list[Statement], offset: int) -> Statement:
    """Return the last statement that starts at or before an offset, and record nothing."""
    found = _last_before(outline, offset)
    function = _folded_after(found, offset)
    return _last_before(function._unfolded, offset) if function and function._unfolded else found


def _folded_after(header: Statement, offset: int) -> Scope | None:
    """Return the folded function that a statement opens, if an offset lies past that statement."""
    function = header.defines
    return function if function and function.folded_end and offset >= header.end else None


def _last_before(listing: list[Statement], offset: int) -> Statement:
    return listing[max(0, bisect_right(listing, offset, key=attrgetter("start")) - 1)]


def _without_nested_scopes(listing: list[Statement], index: int, stop: int) -> Iterator[Statement]:
    while index < stop:
        statement = listing[index]
        yield statement
        index = statement.stop if statement.defines else index + 1
