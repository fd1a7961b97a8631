"""A libcst node together with the statement that it stands in."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeVar

import libcst as cst

from reactlint.base.query import Memo
from reactlint.syntax import nodes
from reactlint.syntax.nodes import dotted
from reactlint.syntax.parse import code_for
from reactlint.syntax.tree import Module, Scope, Statement

N = TypeVar("N", bound=cst.CSTNode, covariant=True)
M = TypeVar("M", bound=cst.CSTNode)


class Frame:
    """One call that the model follows into a function."""

    __slots__ = ("arguments", "call", "depth", "memo", "outer", "scope")

    def __init__(
        self, scope: Scope, call: Site[Any] | None, outer: Frame | None, depth: int
    ) -> None:
        self.scope, self.call, self.outer, self.depth = scope, call, outer, depth
        self.arguments: dict[str, Callable[[], Any]] = {}
        """How to find the value of each parameter."""
        self.memo: Memo = {}


class Site(Generic[N]):
    """`frame` holds the arguments when the node is reached by following a call."""

    __slots__ = ("frame", "node", "statement")

    def __init__(self, node: N, statement: Statement, frame: Frame | None = None) -> None:
        self.node, self.statement, self.frame = node, statement, frame

    @staticmethod
    def of(statement: Statement, frame: Frame | None = None) -> Site[Any]:
        """The statement's own node."""
        return Site(statement.tree.root, statement, frame)

    @staticmethod
    def of_path(path: str, statement: Statement) -> Site[Any] | None:
        """A dotted name as if it stood in a statement, which is left unparsed."""
        node = nodes.of_path(path)
        return Site(node, statement) if node else None

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Site)
            and self.node is other.node
            and self.statement is other.statement
        )

    def __hash__(self) -> int:
        return id(self.node) ^ hash(self.statement)

    def __repr__(self) -> str:
        return f"<{self.text} in {self.statement}>"

    def at(self, node: M) -> Site[M]:
        """Another node of the same statement."""
        return Site(node, self.statement, self.frame)

    @property
    def memo(self) -> Memo:
        return (self.frame or self.statement.scope).memo

    @property
    def scope(self) -> Scope:
        return self.statement.scope

    @property
    def module(self) -> Module:
        return self.statement.module

    @property
    def text(self) -> str:
        return dotted(self.node) or code_for(self.node)

    @property
    def path(self) -> str:
        """`a.b.c` for a chain of plain names, otherwise empty."""
        return dotted(self.node)

    @property
    def variables(self) -> frozenset[str]:
        """The plain names, and attributes of `self`, at or below it."""
        return frozenset(nodes.variables_among(nodes.parents_below(self.node)).values())

    @property
    def shape(self) -> object:
        """Equal for code that is the same but for layout and the spelling of literals."""
        return nodes.shape_of(self.node)

    @property
    def is_literal(self) -> bool:
        """A constant as it is written, or a list, tuple, set or dictionary display."""
        kinds = (cst.BaseString, cst.List, cst.Dict, cst.Tuple, cst.Set)
        return (
            isinstance(self.node, kinds) or nodes.literal_value(self.node) is not nodes.NOT_CONSTANT
        )

    def contains(self, other: Site[Any]) -> bool:
        """Whether code of the other's shape stands at or below it."""
        shape = other.shape
        return any(part.shape == shape for part in self.find(type(other.node)))

    @property
    def offsets(self) -> tuple[int, int]:
        statement = self.statement
        if self.node is statement.tree.root or self.node not in statement.tree.parents:
            return statement.start, statement.end
        start, end = statement.tree.offsets(self.node)
        return statement.start + start, statement.start + end

    @property
    def parent(self) -> Site[Any] | None:
        tree = self.statement.parsed
        parent = tree.parents.get(self.node) if tree else None
        return None if parent is None else self.at(parent)

    def ancestors(self) -> Iterator[Site[Any]]:
        """The enclosing nodes within the statement, innermost first."""
        site = self.parent
        while site:
            yield site
            site = site.parent

    def find(self, kind: type[M]) -> list[Site[M]]:
        """The nodes of one type at or below this one."""
        tree = self.statement.parsed
        if tree and self.node is tree.root:
            return [self.at(node) for node in tree.find(kind)]
        return [self.at(node) for node in nodes.parents_below(self.node) if type(node) is kind]

    @property
    def in_lambda(self) -> bool:
        tree = self.statement.parsed
        if tree is None or not tree.find(cst.Lambda):
            return False
        return any(type(outer.node) is cst.Lambda for outer in self.ancestors())

    @property
    def without_await(self) -> Site[Any]:
        node = self.node
        return self.at(node.expression) if isinstance(node, cst.Await) else self

    @property
    def called_as(self) -> Site[cst.Call] | None:
        """The call that calls this node."""
        parent = self.parent
        return parent if parent and type(parent.node) is cst.Call else None

    @property
    def method_call(self) -> Site[cst.Call] | None:
        """The call of a method of this node."""
        parent = self.parent
        return parent.called_as if parent and type(parent.node) is cst.Attribute else None

    @property
    def is_awaited(self) -> bool:
        """By `await`, or by `yield` as in Tornado's coroutines; not by an async generator's."""
        kind = type(self.parent.node) if self.parent else None
        return kind is cst.Await or (kind in (cst.Yield, cst.From) and not self.scope.is_async)

    @property
    def is_dropped(self) -> bool:
        """Whether it is a statement by itself, awaited or not."""
        parent = self.parent
        if parent and self.is_awaited:
            return parent.is_dropped
        return parent is not None and type(parent.node) is cst.Expr

    @property
    def passed_to(self) -> Site[cst.Call] | None:
        """The call that takes this node as an argument."""
        parent = self.parent
        call = parent.parent if parent and type(parent.node) is cst.Arg else None
        return call if call and type(call.node) is cst.Call else None

    @property
    def stored_as(self) -> str:
        """The name or attribute path that this node's result is assigned to."""
        parent = self.parent
        match parent.node if parent else None:
            case cst.Await() if parent:
                return parent.stored_as
            case cst.Assign(targets=[cst.AssignTarget(target=target), *_]) | (
                cst.AnnAssign(target=target) | cst.NamedExpr(target=target)
            ):
                return dotted(target)
            case cst.WithItem(asname=cst.AsName(name=name)):
                return dotted(name)
        return ""


def receiver(call: Site[cst.Call]) -> Site[Any] | None:
    """`a.b` of `a.b.c()`."""
    func = call.node.func
    return call.at(func.value) if type(func) is cst.Attribute else None


def arguments(call: Site[cst.Call]) -> list[Site[Any]]:
    """All that a call is given, by position or by keyword."""
    return [call.at(arg.value) for arg in call.node.args]


def argument(call: Site[cst.Call], position: int | None, *keywords: str) -> Site[Any] | None:
    """The argument that is given at a position or by one of the keywords."""
    for index, arg in enumerate(call.node.args):
        if arg.keyword.value in keywords if arg.keyword else index == position and not arg.star:
            return call.at(arg.value)
    return None


def calls_in(statement: Statement, frame: Frame | None = None) -> list[Site[cst.Call]]:
    """The calls that a statement makes when it runs, so none inside a lambda."""
    if statement.defines or statement.keyword == "@" or "(" not in statement.code:
        return []
    calls = [Site(node, statement, frame) for node in statement.tree.find(cst.Call)]
    return [call for call in calls if not call.in_lambda]
