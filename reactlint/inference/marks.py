"""Identifies decorators and pytest marks by what they refer to, not by how they are spelt."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import libcst as cst

from reactlint.base.query import query
from reactlint.inference import infer, naming
from reactlint.inference.values import Kind, Value
from reactlint.syntax.bindings import binders_of
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site, argument
from reactlint.syntax.tree import Scope, Statement

_NO_NAMES = frozenset[str]()
_STARTS_WITH_TEXT = re.compile(r'[^(]*\([\s(\[]*"')


class Mark(NamedTuple):
    value: Value
    """The decorator, or the function that is called to make it."""
    spelling: str
    """The last name as it is written."""
    at: Site[Any] | Statement
    """The mark's expression, or its `@` statement, which is parsed only for its arguments."""

    @property
    def name(self) -> str:
        """Return the dotted name, such as `pytest.mark.skipif`, or an empty string if unknown."""
        return naming.public_name(self.value)

    @property
    def names(self) -> frozenset[str]:
        """Return the mark's last name, both as it is written here and as it is defined."""
        return frozenset([self.spelling, self.name.rpartition(".")[2]]) - {""}

    @property
    def call(self) -> Site[cst.Call] | None:
        at = self.at
        if isinstance(at, Statement):
            if not at.code.endswith(")") or type(at.node) is not cst.Decorator:
                return None
            at = Site(at.node.decorator, at)
        return at if type(at.node) is cst.Call else None

    def lacks(self, word: str) -> bool:
        """Return True if the arguments are literals without this word, and so need no parsing."""
        at = self.at
        return (
            isinstance(at, Statement)
            and word not in at.text
            and _STARTS_WITH_TEXT.match(at.code) is not None
        )

    def argument(self, position: int | None, keyword: str) -> Site[Any] | None:
        if position is None and isinstance(self.at, Statement) and keyword not in self.at.code:
            return None
        return argument(call, position, keyword) if (call := self.call) else None


@query(on_cycle=[])
def decorators_of(scope: Scope) -> list[Mark]:
    """Return the decorators of a function or class, outermost first."""
    found = []
    for statement in scope.decorators:
        if path := Site.of_path(statement.code[1:].partition("(")[0].strip(), statement):
            found.append(_mark(path, statement))
        elif type(statement.node) is cst.Decorator:
            found.append(_written_as(Site(statement.node.decorator, statement)))
    return found


def decorator_names(scope: Scope) -> frozenset[str]:
    """Return each decorator's last name, such as `fixture` for `@pytest.fixture(...)`."""
    return _names_of_decorators(scope) if scope.decorators else _NO_NAMES


@query(on_cycle=frozenset())
def _names_of_decorators(scope: Scope) -> frozenset[str]:
    return frozenset[str]().union(*(mark.names for mark in decorators_of(scope)))


def marks_of(function: Scope) -> list[Mark]:
    """Return every decorator and `pytestmark` that applies to a function, innermost first."""
    return [
        mark for scope in function.outward() for mark in (*decorators_of(scope), *_assigned(scope))
    ]


def marks_on(scope: Scope) -> list[Mark]:
    """Return the marks of one function, class or module, in the order that pytest stores them."""
    return [*_assigned(scope), *reversed(decorators_of(scope))]


@query(on_cycle=[])
def _assigned(scope: Scope) -> list[Mark]:
    statements = () if scope.is_function else binders_of(scope, "pytestmark")
    values = [
        Site(binder.node.value, binder)
        for binder in statements
        if getattr(binder.node, "value", None)
    ]
    return [_written_as(site) for value in values for site in _listed(value)]


def _listed(site: Site[Any]) -> Iterator[Site[Any]]:
    definition = infer.value_of(site).site or site
    if isinstance(definition.node, cst.List | cst.Tuple):
        yield from (definition.at(element.value) for element in definition.node.elements)
    else:
        yield site


def _written_as(site: Site[Any]) -> Mark:
    return _mark(site.at(site.node.func) if type(site.node) is cst.Call else site, site)


def _mark(head: Site[Any], at: Site[Any] | Statement) -> Mark:
    value = infer.value_of(head)
    factory = value.base if value.step == "()" else None
    if factory and factory.kind is Kind.EXTERNAL and value.site:
        # This is `@slow` after `slow = pytest.mark.timeout(60)`.
        return Mark(factory, last_name(head.node), value.site)
    return Mark(value, last_name(head.node), at)
