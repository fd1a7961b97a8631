"""Calls that a test leaves un-awaited on purpose."""

from typing import Any

import libcst as cst

from reactlint.api import (
    Kind,
    Site,
    arguments,
    callee_of,
    constant,
    expected_by,
    flow,
    last_name,
    marks_of,
    value_of,
)

_WARNING_CATCHERS = ("warns", "assertWarns", "assertWarnsRegex", "filterwarnings", "simplefilter")


def is_dropped_on_purpose(call: Site[cst.Call]) -> bool:
    """To see Python's warning, or because the call itself must raise."""
    contexts = list(flow.enclosing_contexts(call.statement))
    expected = frozenset[str]().union(*map(expected_by, contexts))
    if expected and _may_raise_at_once(call, expected):
        return True
    recorders = [
        it for it in contexts if last_name(it.node) in (*_WARNING_CATCHERS, "catch_warnings")
    ]
    if any(not _names(it, "DeprecationWarning") for it in recorders):
        return True
    filters = [mark.call for mark in marks_of(call.scope) if "filterwarnings" in mark.names]
    return any(map(_speaks_of_the_warning, filter(None, filters)))


def _names(site: Site[Any], name: str) -> bool:
    return any(it.node.value == name for it in site.find(cst.Name))


def _speaks_of_the_warning(call: Site[cst.Call]) -> bool:
    return any("never awaited" in str(constant(it)) for it in arguments(call))


def _may_raise_at_once(call: Site[cst.Call], expected: frozenset[str]) -> bool:
    """An `async def` runs nothing until it is awaited, except for binding its arguments."""
    kind, function = value_of(call).kind, callee_of(call).function
    if kind not in (Kind.COROUTINE, Kind.FUTURE):
        return False
    if "TypeError" in expected or kind is Kind.FUTURE:
        return True
    statements = function.statements if function and not function.is_async else ()
    return any(line.keyword == "raise" for line in statements)
