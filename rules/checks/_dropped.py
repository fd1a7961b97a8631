"""Calls whose result a statement drops."""

from typing import Any

import libcst as cst

from reactlint.api import (
    Site,
    callee_of,
    effects,
    flow,
    is_script_code,
    is_test,
    last_name,
    marks_of,
)

_WARNING_CHECKS = ("warns", "assertWarns", "assertWarnsRegex")


def is_dropped_on_purpose(call: Site[cst.Call]) -> bool:
    """Return True if a script calls a test that pytest also runs, or the warning is expected."""
    function = callee_of(call).function
    if function and is_test(function) and is_script_code(call.scope):
        return True
    if any(map(_expects_a_runtime_warning, flow.enclosing_contexts(call.statement))):
        return True
    marks = filter(None, (mark.call for mark in marks_of(call.scope)))
    actions = (*effects.actions_before(call.statement), *effects.actions_after(call.statement))
    places = (*marks, *(action.site for action in actions))
    texts = (text.node.value for place in places for text in place.find(cst.SimpleString))
    return any("never awaited" in text for text in texts)


def _expects_a_runtime_warning(context: Site[Any]) -> bool:
    """Return True for `pytest.warns(RuntimeWarning)` with no pattern for another message."""
    match context.node:
        case cst.Call(args=[cst.Arg(cst.Name("RuntimeWarning"))]):
            return last_name(context.node) in _WARNING_CHECKS
    return False
