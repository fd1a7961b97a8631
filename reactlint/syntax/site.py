"""A libcst node together with the statement that it stands in."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import libcst as cst

from reactlint.syntax.parse import code_for

if TYPE_CHECKING:
    from reactlint.inference.values import Frame
    from reactlint.syntax.tree import Module, Scope, Statement

N = TypeVar("N", bound=cst.CSTNode, covariant=True)
M = TypeVar("M", bound=cst.CSTNode)


class Site(Generic[N]):
    """`frame` holds the arguments when the node is reached by following a call."""

    __slots__ = ("frame", "node", "statement")

    def __init__(self, node: N, statement: Statement, frame: Frame | None = None) -> None:
        self.node, self.statement, self.frame = node, statement, frame

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Site)
            and self.node is other.node
            and self.statement is other.statement
        )

    def __hash__(self) -> int:
        return hash((self.node, self.statement))

    def __repr__(self) -> str:
        return f"<{self.text} in {self.statement}>"

    def at(self, node: M) -> Site[M]:
        """Another node of the same statement."""
        return Site(node, self.statement, self.frame)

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
    def offsets(self) -> tuple[int, int]:
        statement = self.statement
        if self.node is statement.tree.root or self.node not in statement.tree.parents:
            return statement.start, statement.end
        start, end = statement.tree.offsets(self.node)
        return statement.start + start, statement.start + end

    @property
    def parent(self) -> Site[Any] | None:
        parent = self.statement.tree.parents.get(self.node)
        return None if parent is None else self.at(parent)

    def ancestors(self) -> Iterator[Site[Any]]:
        """The enclosing nodes within the statement, innermost first."""
        site = self.parent
        while site:
            yield site
            site = site.parent

    def find(self, kind: type[M]) -> list[Site[M]]:
        """The nodes of one type at or below this one."""
        tree = self.statement.tree
        found = [self.at(node) for node in tree.nodes(kind)]
        if self.node is tree.root:
            return found
        return [site for site in found if site == self or self in site.ancestors()]

    @property
    def in_lambda(self) -> bool:
        return "lambda" in self.statement.code and any(
            type(outer.node) is cst.Lambda for outer in self.ancestors()
        )

    @property
    def is_awaited(self) -> bool:
        """By `await`, or by `yield` as in Tornado's coroutines."""
        parent = self.parent
        return parent is not None and type(parent.node) in (cst.Await, cst.Yield, cst.From)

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


def dotted(node: cst.CSTNode | None) -> str:
    """`a.b.c` for a chain of plain names, otherwise empty."""
    if type(node) is cst.Name:
        return node.value
    if type(node) is cst.Attribute and (base := dotted(node.value)):
        return f"{base}.{node.attr.value}"
    return ""


def last_name(node: cst.CSTNode | None) -> str:
    """`c` for `a.b.c` and for `a().c(x)`."""
    if type(node) is cst.Call:
        node = node.func
    if type(node) is cst.Attribute:
        node = node.attr
    return node.value if type(node) is cst.Name else ""


def receiver(call: Site[cst.Call]) -> Site[Any] | None:
    func = call.node.func
    return call.at(func.value) if type(func) is cst.Attribute else None


def arguments(call: Site[cst.Call]) -> list[Site[Any]]:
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
    calls = [Site(node, statement, frame) for node in statement.tree.nodes(cst.Call)]
    return [call for call in calls if not call.in_lambda]


def without_await(site: Site[Any]) -> Site[Any]:
    return site.at(site.node.expression) if type(site.node) is cst.Await else site
