"""Finds evidence that the model is wrong: several tests could not pass if it were right."""

from collections.abc import Iterable
from types import CoroutineType
from typing import Any

import libcst as cst

from reactlint.analysis import callbacks, effects, flow, usage
from reactlint.analysis.handlers import expects_an_error
from reactlint.analysis.helpers import uses_in_helper
from reactlint.inference import callee_of, value_of
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site, arguments, calls_in

_SEVERAL_TESTS = 3
COROUTINE_MEMBERS = frozenset([*dir(CoroutineType), "__aenter__"])
"""The attributes of a coroutine, and `__aenter__`, which libraries add by wrapping one."""
_NEED_A_RESULT = (cst.Subscript, cst.BinaryOperation, cst.For, cst.CompFor, cst.WithItem)
_HOLD_FOR_ANY_OBJECT = (cst.NotEqual, cst.IsNot, cst.NotIn)


def is_used_as_sync(call: Site[cst.Call]) -> bool:
    """Return True if nothing awaits the function, and several tests need it to run at once."""
    uses = usage.similar_calls(call)
    if uses.awaited or len(uses.dropped) + len(uses.kept) < _SEVERAL_TESTS:
        return False
    crashing = [other for other in uses.kept if _would_crash_as_a_coroutine(other)]
    hanging = [other for other in uses.dropped if _is_waited_for(other)]
    return _are_in_several_tests([*crashing, *hanging])


def seems_to_await_callbacks(outer_call: Site[cst.Call]) -> bool:
    """Return True if several tests give this function an `async def`, and wait for its effect."""
    confirmed = []
    for statement in outer_call.module.scope.calling(last_name(outer_call.node)):
        for call in calls_in(statement):
            given = arguments(call) if callee_of(call).name == callee_of(outer_call).name else []
            functions = filter(None, (value_of(callback).function for callback in given))
            bodies = (function.statements for function in functions if function.is_async)
            if any(callbacks.is_confirmed(body, statement) for body in bodies):
                confirmed.append(call)
    return _are_in_several_tests(confirmed)


def _are_in_several_tests(contradictions: Iterable[Site[Any]]) -> bool:
    """Return True if so many tests contradict the model that they cannot all be mistakes."""
    unexpected = (site for site in contradictions if not expects_an_error(site.statement))
    return len({site.scope for site in unexpected}) >= _SEVERAL_TESTS


def _would_crash_as_a_coroutine(call: Site[cst.Call]) -> bool:
    """Return True if a call is not awaited, and is used in a way that fails on a coroutine."""
    uses = list(flow.uses_of(call.stored_as, call.scope)) if call.stored_as else [call]
    return any(map(_fails_on_a_coroutine, uses)) and not any(use.is_awaited for use in uses)


def _fails_on_a_coroutine(use: Site[Any], depth: int = 1) -> bool:
    """Return True if a use would fail on a coroutine. It follows up to `depth` helpers."""
    parent = use.parent
    match parent.node if parent else None:
        case cst.Attribute(attr=attribute):
            return attribute.value not in COROUTINE_MEMBERS
        case cst.Comparison(comparisons=[cst.ComparisonTarget(operator), *_]) | (
            cst.ComparisonTarget(operator)
        ):
            is_asserted = use.statement.keyword == "assert"
            return is_asserted and not isinstance(operator, _HOLD_FOR_ANY_OBJECT)
        case cst.Assign([cst.AssignTarget(cst.Tuple() | cst.List())]):
            return True
        case cst.Arg() if depth and (inner := uses_in_helper(use)) is not None:
            return any(_fails_on_a_coroutine(parameter, depth - 1) for parameter in inner)
        case cst.Arg() if outer_call := use.passed_to:
            return outer_call.at(outer_call.node.func).path in ("len", "list", "self.assertEqual")
    is_in_an_async_block = use.statement.is_async and parent and type(parent.node) is cst.WithItem
    return (
        parent is not None and isinstance(parent.node, _NEED_A_RESULT) and not is_in_an_async_block
    )


def _is_waited_for(call: Site[cst.Call]) -> bool:
    """Return True if the test goes on to wait on the receiver, or on something that it passed."""
    return any(map(effects.waits, flow.leads_to(call.statement, call.variables)))
