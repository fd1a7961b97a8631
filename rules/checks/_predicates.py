"""Find coroutines that are not awaited in the predicate of `until` or `match`."""

from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    Kind,
    Site,
    argument,
    awaitables,
    last_name,
    stream_check,
    value_of,
    wait_helper_at,
)


def coroutines_in_predicate(wait: Site[cst.Call]) -> Iterator[Site[cst.Call]]:
    """Yield the coroutines that the predicate of a wait compares, negates or combines."""
    is_a_match = last_name(wait.node) == "match" and stream_check(wait)
    given = (
        argument(wait, 0, "predicate") if is_a_match or wait_helper_at(wait) == "until" else None
    )
    for result in _results_of(given, wait) if given else ():
        for call in result.find(cst.Call):
            if _is_used_as_a_value(call) and value_of(call).kind is Kind.COROUTINE:
                yield from [call] if awaitables.awaitable_at(call) else ()


def _results_of(predicate: Site[Any], wait: Site[cst.Call]) -> list[Site[Any]]:
    value = value_of(predicate)
    if value.lambda_ and value.lambda_.module is wait.module:
        return [value.lambda_.at(value.lambda_.node.body)]
    if value.function is None or value.function.module is not wait.module:
        return []
    return [Site.of(step) for step in value.function.statements if step.keyword == "return"]


def _is_used_as_a_value(site: Site[Any]) -> bool:
    """Return False if an expression is awaited, passed on, or returned for `until` to await."""
    parent = site.parent
    match parent.node if parent else None:
        case cst.Comparison() | cst.ComparisonTarget() | cst.UnaryOperation():
            return True
        case cst.BooleanOperation(left=left) if parent:
            return left is site.node or _is_used_as_a_value(parent)
        case cst.GeneratorExp() | cst.ListComp() | cst.Element() | cst.List() if parent:
            return _is_used_as_a_value(parent)
        case cst.Arg() if call := site.passed_to:
            return call.at(call.node.func).path in ("all", "any", "bool", "len")
    return False
