"""Reads the conditions around a statement, to tell if it runs and which class a name holds."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.base import limits
from reactlint.base.query import query
from reactlint.inference import annotations as types
from reactlint.inference import infer, members, naming
from reactlint.inference.values import UNKNOWN, Kind, Value, merge
from reactlint.syntax.bindings import always_precedes, binders_of
from reactlint.syntax.blocks import always_leaves
from reactlint.syntax.nodes import NOT_CONSTANT, dotted
from reactlint.syntax.site import Site
from reactlint.syntax.tree import Scope, Statement

Condition = tuple[Site[Any], bool]
"""An expression, and whether it is true."""


def conditions_around(statement: Statement) -> Iterator[Condition]:
    """Yield the conditions of the `if` arms around a statement, innermost first."""
    for arm in statement.ancestors():
        if arm.opener.keyword == "if":
            for test in (arm.opener, *arm.opener.clauses()):
                if test.index <= arm.index:
                    yield from _tested_by(test, test is arm)


def conditions_at(statement: Statement) -> Iterator[Condition]:
    """Yield the conditions around a statement, and those of earlier guards that left the block."""
    yield from conditions_around(statement)
    for block in (statement, *statement.ancestors()):
        yield from _guards_before(block.opener)


@query()
def _guards_before(statement: Statement) -> list[Condition]:
    found: list[Condition] = []
    earlier = statement.previous if statement.scope.is_function else None
    for _ in range(limits.HORIZON.size):
        if earlier is None:
            break
        if earlier.keyword == "if" and not earlier.clauses() and always_leaves(earlier):
            found += _tested_by(earlier, False)
        earlier = earlier.previous
    return found


def _tested_by(test: Statement, holds: bool) -> Iterator[Condition]:
    if isinstance(test.node, cst.If | cst.Assert):
        yield from parts_of(Site(test.node.test, test), holds)


def parts_of(site: Site[Any], holds: bool) -> Iterator[Condition]:
    """Yield what follows from a condition being true, or false, through `not`, `and` and `or`."""
    match site.node:
        case cst.UnaryOperation(cst.Not(), inner):
            yield from parts_of(site.at(inner), not holds)
        case cst.BooleanOperation(left, operator, right) if (type(operator) is cst.And) == holds:
            yield from (part for side in (left, right) for part in parts_of(site.at(side), holds))
        case _:
            yield site, holds


def is_dead(statement: Statement) -> bool:
    """Return True if a statement never runs, because a constant makes its condition false."""
    headers = (scope.header for scope in statement.scope.outward() if scope.header)
    conditions = (
        condition
        for statement in (statement, *headers)
        for condition in conditions_around(statement)
    )
    return any(_fixed_truth(site) is (not holds) for site, holds in conditions)


def _fixed_truth(site: Site[Any]) -> bool | None:
    """Return the truth of a condition that depends only on constants, or else None."""
    match site.node:
        case cst.Comparison(
            left, [cst.ComparisonTarget(cst.Equal() | cst.NotEqual() as sign, right)]
        ):
            sides = [_fixed_value(site.at(side)) for side in (left, right)]
            is_equal = sides[0] == sides[1]
            return None if NOT_CONSTANT in sides else is_equal == (type(sign) is cst.Equal)
    literal = _fixed_value(site)
    return None if literal is NOT_CONSTANT else bool(literal)


def _fixed_value(site: Site[Any]) -> object:
    definition = infer.value_of(site).site if site.path or site.is_literal else None
    is_fixed = definition is not None and (definition == site or _is_a_module_constant(definition))
    return naming.constant(site) if is_fixed else NOT_CONSTANT


def _is_a_module_constant(definition: Site[Any]) -> bool:
    """Return True if test code binds a global only once. A product's may be changed elsewhere."""
    module, name = definition.module, definition.stored_as
    if (
        definition.scope.header
        or definition.statement.parent
        or not module.project.is_test_code(module.path)
    ):
        return False
    is_rebound = any(statement.keyword == "global" for statement in module.scope.mentioning(name))
    return len(binders_of(module.scope, name)) == 1 and not is_rebound


def narrowed(site: Site[Any], value: Value) -> Value:
    """Return the value of a name, given the `isinstance` checks on the way to it."""
    for test in _type_tests(site.scope, site.path):
        holds = _outcome_at(test.statement, test, site.statement)
        if holds is not None and not _is_rebound(site, test.statement):
            value = _narrow(value, test.at(test.node.args[1].value), holds)
    return value


@query(on_cycle=[])
def _type_tests(scope: Scope, name: str) -> list[Site[cst.Call]]:
    statements = [
        statement
        for statement in scope.mentioning("isinstance")
        if statement.scope is scope and name in statement.code.partition("isinstance")[2]
    ]
    calls = (call for statement in statements for call in Site.of(statement).find(cst.Call))
    tests = (
        call
        for call in calls
        if dotted(call.node.func) == "isinstance" and len(call.node.args) == 2
    )
    return [call for call in tests if dotted(call.node.args[0].value) == name]


def _outcome_at(statement: Statement, test: Site[Any], use: Statement) -> bool | None:
    """Return the result that an earlier `if` or `assert` test must have had to reach a use."""
    if statement.index >= use.index:
        return None
    known = list(conditions_around(use)) if statement.keyword in ("if", "elif") else []
    if always_precedes(statement, use) and not statement.contains(use):
        if statement.keyword == "assert":
            known += _tested_by(statement, True)
        elif statement.keyword == "if" and not statement.clauses() and always_leaves(statement):
            known += _tested_by(statement, False)
    return next((holds for site, holds in known if site == test), None)


def _is_rebound(site: Site[Any], test: Statement) -> bool:
    binders = binders_of(site.scope, site.path)
    return any(test.index < binder.index < site.statement.index for binder in binders)


def _narrow(value: Value, classes: Site[Any], holds: bool) -> Value:
    listed = classes.node.elements if type(classes.node) is cst.Tuple else ()
    named = [classes.at(element.value) for element in listed] or [classes]
    instances = [types.promised(cls) for cls in named]
    names = [instance.name for instance in instances if instance.kind is Kind.INSTANCE]
    if len(names) < len(named) or value.kind in (Kind.MOCK, Kind.ASYNC_MOCK):
        return value
    options = [item() for item in value.items] if value.kind is Kind.UNION else [value]
    left = [option for option in options if members.is_instance(option, *names) == holds]
    if len(left) == len(options):
        return value
    return merge(left or (instances if holds else [UNKNOWN])).reached(
        value.site, value.base, value.step
    )
