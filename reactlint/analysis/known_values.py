"""Tracks the literal values that variables hold on one path, and evaluates claims with them."""

import operator
from collections.abc import Callable
from typing import Any

import libcst as cst

from reactlint.analysis import flow
from reactlint.analysis.claims import Claim, Relation
from reactlint.analysis.data_flow import direct_source
from reactlint.syntax.bindings import binders_of
from reactlint.syntax.nodes import NOT_CONSTANT, dotted, last_name, literal_value
from reactlint.syntax.signature import signature
from reactlint.syntax.site import Site, argument
from reactlint.syntax.tree import Statement

Values = dict[str, object]
"""The value of each variable. The key `read()` stands for what a call of `read` returns."""
UNKNOWN = NOT_CONSTANT
UNBOUND = object()
_EMPTY = ()
"""This stands for any empty list, tuple or dictionary."""

_TESTS: dict[Relation, Callable[[Any], object]] = {
    Relation.TRUE: bool,
    Relation.FALSE: operator.not_,
    Relation.NONE: lambda value: value is None,
    Relation.NOT_NONE: lambda value: value is not None,
}
_COMPARISONS: dict[Relation, Callable[[Any, Any], object]] = {
    Relation.EQUAL: operator.eq,
    Relation.UNEQUAL: operator.ne,
    Relation.LESS: operator.lt,
    Relation.AT_MOST: operator.le,
    Relation.GREATER: operator.gt,
    Relation.AT_LEAST: operator.ge,
}


def value_at(variable: str, statement: Statement) -> object:
    """Return the empty default that a local variable holds when a statement starts.

    The result is `UNBOUND` if nothing has been assigned yet, and `UNKNOWN` for any other value.
    That includes a boolean flag, because a test that reads one has planned for both of its values.
    """
    function = statement.scope
    if not function.is_function or variable in signature(function).parameters:
        return UNKNOWN
    definitions = binders_of(function, variable)
    if "." in variable or not definitions or flow.enclosing_loop(statement):
        return UNKNOWN
    # A callback can set it, and whatever was given a list can fill it.
    others = (use for use in function.mentioning(variable) if use not in definitions)
    if any(use.scope is not function or use.index <= statement.index for use in others):
        return UNKNOWN
    match flow.definitions_reaching(variable, statement):
        case []:
            return UNBOUND
        case [definition] if value := flow.assigned_value(definition, variable):
            default = literal_of(value, {})
            return default if is_empty(default) else UNKNOWN
    return UNKNOWN


def literal_of(expression: Site[Any], values: Values) -> object:
    """Return the value of a literal or of a variable that holds one, or else `UNKNOWN`."""
    match expression.node:
        case cst.List([]) | cst.Tuple([]) | cst.Dict([]):
            return _EMPTY
        case cst.Call() if last_name(expression.node) == "len" and (
            given := argument(expression, 0)
        ):
            sized = literal_of(given, values)
            return len(sized) if isinstance(sized, tuple | str | bytes) else UNKNOWN
        case cst.Call(function):
            return values.get(f"{dotted(function)}()", UNKNOWN)
        case cst.Await(awaited):
            return literal_of(expression.at(awaited), values)
    if expression.frame:  # The names of a helper stand for what its caller has passed.
        source = direct_source(expression)
        is_passed = source.scope is not expression.scope
        return literal_of(source, values) if is_passed else literal_value(expression.node)
    value = values.get(expression.path, literal_value(expression.node))
    return UNKNOWN if value is UNBOUND else value


def is_empty(value: object) -> bool:
    """Return True for None, zero, and an empty string or collection, but not for False.

    False is a deliberate result, not a missing one.
    """
    return value is not False and not value


def all_hold(claims: list[Claim], values: Values) -> bool | None:
    """Return True if all claims hold for these values, False if one fails, and None if unknown."""
    verdicts = {_holds(claim, values) for claim in claims}
    if False in verdicts:
        return False
    return True if verdicts == {True} else None


def _holds(claim: Claim, values: Values) -> bool | None:
    sides = [literal_of(side, values) for side in claim.sides]
    if any(side is UNKNOWN for side in sides):
        return None
    if claim.other is None:
        return bool(_TESTS[claim.relation](sides[0])) if claim.relation in _TESTS else None
    if claim.relation not in _COMPARISONS:
        return None
    try:
        return bool(_COMPARISONS[claim.relation](*sides))
    except TypeError:
        return None
