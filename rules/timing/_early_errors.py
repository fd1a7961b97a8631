"""Find the errors that a read can raise while the value that it reads has not arrived yet."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import libcst as cst

from reactlint.api import (
    Kind,
    Relation,
    Site,
    Statement,
    binders_of,
    callee_of,
    claims_among,
    constant,
    flow,
    last_name,
    query,
    value_of,
)

_RAISED_BY = {
    **dict.fromkeys(("listdir", "read_bytes", "read_text", "stat"), "FileNotFoundError"),
    **dict.fromkeys(("float", "int", "loads", "max", "min"), "ValueError"),
    "getattr": "AttributeError",
}
_NONE_AT_FIRST = ("call_args", "await_args", "get")
_OF_A_MOCK = ("called", "call_count", "call_args", "call_args_list", "await_count", "mock_calls")
_TOO_EARLY = {*_RAISED_BY.values(), "IndexError", "KeyError", "TypeError"}


class Failure(NamedTuple):
    """How a function was seen to fail without its sleep."""

    statement: Statement
    error: str
    """The name of the exception."""

    def got_through(self, statement: Statement) -> bool:
        """Return True if the run evaluated all of a statement, which `and` can prevent."""
        if statement is self.statement:
            return not Site.of(statement).find(cst.BooleanOperation)
        return statement.index < self.statement.index


def early_errors(statements: list[Statement], seen: Failure | None = None) -> list[str]:
    """Return the names of the exceptions, besides AssertionError, that a retry must ignore."""
    errors = {seen.error} & _TOO_EARLY if seen else set()
    passed: list[Site[Any]] = []
    for statement in statements:
        raised = set(_raised_in(statement, passed))
        # Almost any attribute may be missing, so an observation outranks that guess.
        errors |= raised - {"AttributeError"} if seen and seen.got_through(statement) else raised
        if statement.keyword == "assert":
            passed.append(Site.of(statement))
        passed += [claim.topic for claim in claims_among([statement])]
    if "LookupError" in errors or {"IndexError", "KeyError"} <= errors:
        errors = errors - {"IndexError", "KeyError"} | {"LookupError"}
    return sorted(errors)


def _raised_in(statement: Statement, passed: list[Site[Any]]) -> Iterator[str]:
    """Yield the errors that the statement can raise.

    A value that an earlier assertion in `passed` has read is known to exist.
    """
    root = Site.of(statement)

    def is_unchecked(site: Site[Any]) -> bool:
        is_of_a_mock = type(site.node) is cst.Attribute and last_name(site.node) in _OF_A_MOCK
        whole = site.at(site.node.value) if is_of_a_mock else site
        return not any(assertion.contains(whole) for assertion in passed)

    for call in root.find(cst.Call):
        yield from _raised_by(call)
    for item in root.find(cst.Subscript):
        if is_unchecked(item.at(item.node.value)) and type(item.node.slice[0].slice) is cst.Index:
            yield _missing_item_error(item)
    for attribute in root.find(cst.Attribute):
        owner = attribute.at(attribute.node.value)
        if is_unchecked(owner) and (_may_be_none(owner) or _may_be_unset(owner, attribute)):
            yield "AttributeError"
    if any(is_unchecked(operand) and _may_be_none(operand) for operand in _operands(root)):
        yield "TypeError"
    if type(root.node) is cst.Assign and type(root.node.targets[0].target) is not cst.Name:
        yield "ValueError"


@query(on_cycle=[])
def _raised_by(call: Site[cst.Call]) -> list[str]:
    if function := callee_of(call).function:
        return early_errors(function.statements)
    name = last_name(call.node)
    return [_RAISED_BY[name]] if name in _RAISED_BY else []


def _missing_item_error(item: Site[Any]) -> str:
    if isinstance(constant(item.at(item.node.slice[0].slice.value)), str):
        return "KeyError"
    container = value_of(item.at(item.node.value)).site
    return "IndexError" if container and type(container.node) is cst.List else "LookupError"


def _operands(root: Site[Any]) -> Iterator[Site[Any]]:
    """Yield the expressions that a statement uses in a way that None does not allow."""
    nodes: list[cst.CSTNode] = [item.node.value for item in root.find(cst.Subscript)]
    nodes += [loop.node.iter for loop in root.find(cst.CompFor)]
    if len(root.statement.binds) > 1:
        nodes += [unpacking.node.value for unpacking in root.find(cst.Assign)]
    for operation in root.find(cst.BinaryOperation):
        nodes += [operation.node.left, operation.node.right]
    for call in root.find(cst.Call):
        if type(call.node.func) is cst.Name and last_name(call.node) not in ("isinstance", "bool"):
            nodes += [given.value for given in call.node.args]
    yield from map(root.at, nodes)
    for claim in claims_among([root.statement]):
        if claim.relation.direction or claim.relation in (Relation.IN, Relation.NOT_IN):
            yield from claim.sides


def _may_be_none(site: Site[Any]) -> bool:
    value = value_of(site)
    if value.optional or value.kind is Kind.NONE or last_name(site.node) in _NONE_AT_FIRST:
        return True
    binders = binders_of(site.scope, site.path) if site.path else []
    return any(constant(flow.assigned_value(binder, site.path)) is None for binder in binders)


def _may_be_unset(owner: Site[Any], attribute: Site[cst.Attribute]) -> bool:
    """Return True for `a.b` of `a.b.c`, if nothing shows that it is there before the event."""
    name = attribute.node.attr.value
    is_of_a_mock = name in _OF_A_MOCK or name.startswith("assert_")
    if type(owner.node) is not cst.Attribute or is_of_a_mock or value_of(owner).is_known:
        return False
    earlier = (step for step in flow.before(owner.statement) if last_name(owner.node) in step.code)
    was_used = any(Site.of(statement).contains(owner) for statement in earlier)
    return owner.path not in owner.variables and not was_used
