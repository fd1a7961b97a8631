"""Fixes that wait for a stream with a deadline, or wait without blocking."""

from typing import Any

import libcst as cst

from reactlint.api import (
    Rewrite,
    Scope,
    Site,
    Sleep,
    Statement,
    called_name,
    calls_in,
    edits,
    expected_by,
    expects_an_error,
    flow,
    is_test,
    last_name,
    receiver,
    replace,
)

from ._bridges import Bridge
from ._libraries import library_of


def to_should(bridge: Bridge) -> Rewrite | None:
    """Return the rewrite of `source.pipe(ops.first())` to `should(source).emit()`."""
    stream, written = bridge.stream, bridge.expression
    operators = [operator for operator in stream.operators if operator.name != "to_future"]
    last = operators[-1] if operators else None
    if last is None or not last.takes_first or last.name == "first_or_default":
        return None
    is_direct = written.parent == bridge.whole or bridge.blocks
    statement = written.statement
    if not is_direct or _may_expect_an_error(statement) or edits.has_comment(statement):
        return None
    removed = [operator.call for operator in stream.operators[len(operators) - 1 :]]
    source = _without(written, removed)
    imported = edits.import_for(statement, edits.TESTING, "should")
    if source is None or imported is None or (bridge.blocks and statement.scope.is_async):
        return None
    chain = cst.Call(cst.Name(imported[0]), [cst.Arg(source)])
    predicate = [cst.Arg(last.predicate.node)] if last.predicate else []
    chain = cst.Call(cst.Attribute(chain, cst.Name("match" if predicate else "emit")), predicate)
    if bridge.blocks:
        change = replace(bridge.whole, cst.Call(cst.Attribute(chain, cst.Name("wait"))))
    else:
        change = replace(written, chain)
    return Rewrite("Wait with `should`", (*imported[1], change), uses_wait_helpers=True)


def _may_expect_an_error(statement: Statement, callees: tuple[Scope, ...] = ()) -> bool:
    """Return True if a statement or a caller expects an error, which `should` would replace."""
    if expects_an_error(statement) or any(map(expected_by, calls_in(statement))):
        return True
    function = statement.scope
    if is_test(function) or not function.is_function or function in callees:
        return False
    callers = flow.callers(function)
    return any(_may_expect_an_error(caller, (*callees, function)) for caller in callers)


def _without(pipeline: Site[Any], removed: list[Site[Any]]) -> cst.BaseExpression | None:
    """Return a pipeline without its last operators, or None if they are applied elsewhere."""
    node = pipeline.node
    for operator in reversed(removed):
        if type(node) is not cst.Call or type(node.func) is not cst.Attribute:
            return None
        is_piped = bool(node.args) and node.args[-1].value is operator.node
        if node is operator.node or (is_piped and len(node.args) == 1):
            node = node.func.value
        elif is_piped:
            *kept, before, dropped = node.args
            closing = {"comma": dropped.comma, "whitespace_after_arg": dropped.whitespace_after_arg}
            node = node.with_changes(args=[*kept, before.with_changes(**closing)])
        else:
            return None
    return edits.bare(node)


def to_async_sleep(sleep: Sleep) -> Rewrite | None:
    """Return the rewrite of `time.sleep` to the sleep of the test's async library."""
    call = sleep.call
    if called_name(call) != "time.sleep" or not call.is_dropped or not edits.can_await(call):
        return None
    package = library_of(call.scope)
    imported = edits.import_for(call.statement, package)
    if imported is None:
        return None
    awaited = cst.Await(
        edits.bare(call.node).with_changes(func=cst.parse_expression(f"{imported[0]}.sleep"))
    )
    return Rewrite(f"Await `{package}.sleep`", (*imported[1], replace(call, awaited)))


def to_async_form(call: Site[cst.Call]) -> Rewrite | None:
    """Return the rewrite of a wait helper's sync form to `async for`, `async with` or `await`."""
    statement, pending = call.statement, receiver(call)
    if last_name(call.node) != "wait":
        change = (statement.start, statement.start, "async ")
        return None if flow.with_items(statement)[1:] else Rewrite("Use the async form", (change,))
    is_whole = call.is_dropped or (call.stored_as and not statement.keyword)
    if pending is None or not is_whole or edits.has_comment(statement):
        return None
    return Rewrite("Await it instead", (replace(call, cst.Await(pending.node)),))
