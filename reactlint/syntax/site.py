"""Defines `Site`, which is a libcst node together with the statement that contains it."""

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
        """For each parameter, a function that computes its value."""
        self.memo: Memo = {}


class Site(Generic[N]):
    """A libcst node in its statement.

    If the node was reached by following a call, `frame` holds the arguments of that call.
    """

    __slots__ = ("frame", "node", "statement")

    def __init__(self, node: N, statement: Statement, frame: Frame | None = None) -> None:
        self.node, self.statement, self.frame = node, statement, frame

    @staticmethod
    def of(statement: Statement, frame: Frame | None = None) -> Site[Any]:
        """Return the site of a statement's root node."""
        return Site(statement.tree.root, statement, frame)

    @staticmethod
    def of_path(path: str, statement: Statement) -> Site[Any] | None:
        """Return a site for a dotted name as if it were in a statement, without parsing that."""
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
        """Return the site of another node of the same statement."""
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
        """Return `a.b.c` for a chain of plain names, and an empty string for any other node."""
        return dotted(self.node)

    @property
    def variables(self) -> frozenset[str]:
        """Return the plain names, and the attributes of `self`, at or below this node."""
        return frozenset(nodes.variables_among(nodes.parents_below(self.node)).values())

    @property
    def shape(self) -> object:
        """Return a key for the code that ignores layout and the spelling of literals."""
        return nodes.shape_of(self.node)

    @property
    def is_literal(self) -> bool:
        """Return True for a constant, or for a list, tuple, set or dictionary literal."""
        kinds = (cst.BaseString, cst.List, cst.Dict, cst.Tuple, cst.Set)
        return (
            isinstance(self.node, kinds) or nodes.literal_value(self.node) is not nodes.NOT_CONSTANT
        )

    def contains(self, other: Site[Any]) -> bool:
        """Return True if code with the shape of `other` occurs at or below this node."""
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
        """Yield the enclosing nodes within the statement, innermost first."""
        site = self.parent
        while site:
            yield site
            site = site.parent

    def find(self, kind: type[M]) -> list[Site[M]]:
        """Return the nodes of one type at or below this node."""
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
        """Return the call `node(...)` if this node is called, or else None."""
        parent = self.parent
        return parent if parent and type(parent.node) is cst.Call else None

    @property
    def method_call(self) -> Site[cst.Call] | None:
        """Return the call `node.method(...)` if this node is its receiver, or else None."""
        parent = self.parent
        return parent.called_as if parent and type(parent.node) is cst.Attribute else None

    @property
    def is_awaited(self) -> bool:
        """Return True if the node is awaited. In a plain `def`, Tornado's `yield` counts too."""
        kind = type(self.parent.node) if self.parent else None
        return kind is cst.Await or (kind in (cst.Yield, cst.From) and not self.scope.is_async)

    @property
    def is_dropped(self) -> bool:
        """Return True if the node's result is unused: it is a whole statement, awaited or not."""
        parent = self.parent
        if parent and self.is_awaited:
            return parent.is_dropped
        return parent is not None and type(parent.node) is cst.Expr

    @property
    def passed_to(self) -> Site[cst.Call] | None:
        """Return the call that takes this node as an argument, or None."""
        parent = self.parent
        call = parent.parent if parent and type(parent.node) is cst.Arg else None
        return call if call and type(call.node) is cst.Call else None

    @property
    def stored_as(self) -> str:
        """Return the name or attribute path that this node's result is assigned to, if any."""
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
    """Return the object whose method is called, which is `a.b` in `a.b.c()`."""
    func = call.node.func
    return call.at(func.value) if type(func) is cst.Attribute else None


def arguments(call: Site[cst.Call]) -> list[Site[Any]]:
    """Return all the arguments of a call, both positional and keyword."""
    return [call.at(arg.value) for arg in call.node.args]


def argument(call: Site[cst.Call], position: int | None, *keywords: str) -> Site[Any] | None:
    """Return the argument that is passed at a position or by one of the keywords, or None."""
    for index, arg in enumerate(call.node.args):
        if arg.keyword.value in keywords if arg.keyword else index == position and not arg.star:
            return call.at(arg.value)
    return None


def calls_in(statement: Statement, frame: Frame | None = None) -> list[Site[cst.Call]]:
    """Return the calls that a statement makes when it runs. Calls in a lambda are left out."""
    if statement.defines or statement.keyword == "@" or "(" not in statement.code:
        return []
    calls = [Site(node, statement, frame) for node in statement.tree.find(cst.Call)]
    return [call for call in calls if not call.in_lambda]
