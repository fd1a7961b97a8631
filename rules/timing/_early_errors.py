"""What a read raises while the thing that it reads has not come yet."""

from collections.abc import Iterator
from typing import Any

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
    vocabulary,
)

from ._purity import reports_a_state

_RAISED_BY = {
    "read_text": "FileNotFoundError",
    "read_bytes": "FileNotFoundError",
    "open": "FileNotFoundError",
    "listdir": "FileNotFoundError",
    "getattr": "AttributeError",
    **dict.fromkeys(("loads", "int", "float", "max", "min"), "ValueError"),
}
_NONE_AT_FIRST = ("call_args", "await_args", "get")
_OF_A_MOCK = ("called", "call_count", "call_args", "call_args_list", "await_count", "mock_calls")


def early_errors(retried: list[Statement]) -> list[str]:
    """The names of the exceptions, other than a failed assertion, that an attempt must survive."""
    found = _raised_among(retried)
    if "Exception" in found:
        return ["Exception"]
    if "LookupError" in found or {"IndexError", "KeyError"} <= found:
        found = found - {"IndexError", "KeyError"} | {"LookupError"}
    return sorted(found)


def _raised_among(lines: list[Statement]) -> set[str]:
    found: set[str] = set()
    for index, line in enumerate(lines):
        passed = [it for it in lines[:index] if it.parent and it.parent.contains(line)]
        vouched = [it.topic for it in claims_among(passed)]
        vouched += [Site.of(it) for it in passed if it.keyword == "assert"]
        found.update(_raised_in(line, vouched), *map(_raised_by, Site.of(line).find(cst.Call)))
    return found


@query(on_cycle=frozenset())
def _raised_by(call: Site[cst.Call]) -> frozenset[str]:
    """Who is asked for the state of something that is not there yet may answer with any error."""
    if reports_a_state(call):
        return frozenset(["Exception"] if call.node.args else [])
    if function := callee_of(call).function:
        return frozenset(_raised_among(function.statements))
    return frozenset(filter(None, [_RAISED_BY.get(last_name(call.node))]))


def _raised_in(line: Statement, vouched: list[Site[Any]]) -> Iterator[str]:
    """An assertion higher up in the attempt vouches for what it has looked at."""
    root = Site.of(line)

    def is_open(site: Site[Any]) -> bool:
        is_a_mocks = last_name(site.node) in _OF_A_MOCK and type(site.node) is cst.Attribute
        whole = site.at(site.node.value) if is_a_mocks else site
        return not any(it.contains(whole) for it in vouched)

    for item in root.find(cst.Subscript):
        if is_open(container := item.at(item.node.value)):
            yield from _missing_item(item, container)
    for attribute in root.find(cst.Attribute):
        owner = attribute.at(attribute.node.value)
        if is_open(owner) and (_may_be_none(owner) or _is_new(owner, attribute)):
            yield "AttributeError"
    for operand in _operands(root):
        if is_open(operand) and _may_be_none(operand):
            yield "TypeError"
    if type(line.node) is cst.Assign and type(line.node.targets[0].target) is not cst.Name:
        yield "ValueError"


def _missing_item(item: Site[cst.Subscript], container: Site[Any]) -> Iterator[str]:
    index = item.node.slice[0].slice
    if type(index) is cst.Index:
        key, made = constant(item.at(index.value)), value_of(container).site
        is_a_list = made is not None and type(made.node) is cst.List
        yield "KeyError" if isinstance(key, str) else "IndexError" if is_a_list else "LookupError"


def _operands(root: Site[Any]) -> Iterator[Site[Any]]:
    """Whatever is used in a way that None does not allow."""
    parts: list[cst.CSTNode] = [it.node.value for it in root.find(cst.Subscript)]
    parts += [it.node.iter for it in root.find(cst.CompFor)]
    parts += [it.node.value for it in root.find(cst.Assign) if len(root.statement.binds) > 1]
    parts += [
        side for it in root.find(cst.BinaryOperation) for side in (it.node.left, it.node.right)
    ]
    parts += [it.node.iter for it in root.find(cst.For)]
    for call in root.find(cst.Call):
        if type(call.node.func) is cst.Name and last_name(call.node) not in ("isinstance", "bool"):
            parts += [it.value for it in call.node.args]
    yield from map(root.at, parts)
    for claim in claims_among([root.statement]):
        if claim.relation.direction or claim.relation in (Relation.IN, Relation.NOT_IN):
            yield from claim.sides


def _may_be_none(site: Site[Any]) -> bool:
    value = value_of(site)
    if value.optional or value.kind is Kind.NONE or last_name(site.node) in _NONE_AT_FIRST:
        return True
    binders = binders_of(site.scope, site.path) if site.path else []
    return any(last_name(getattr(it.node, "value", None)) == "None" for it in binders)


def _is_new(owner: Site[Any], attribute: Site[cst.Attribute]) -> bool:
    """`a.b` of `a.b.c`, if nothing shows that it is there before the event."""
    name = attribute.node.attr.value
    is_a_mocks = name in _OF_A_MOCK or vocabulary.words_of(name)[:1] == ("assert",)
    if type(owner.node) is not cst.Attribute or is_a_mocks or value_of(owner).is_known:
        return False
    earlier = (it for it in flow.before(owner.statement) if last_name(owner.node) in it.code)
    return owner.path not in owner.variables and not any(
        Site.of(it).contains(owner) for it in earlier
    )
