"""Fixes that add a missing `await` or call, and when they are safe."""

from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    Claim,
    Effect,
    Kind,
    Relation,
    Rewrite,
    Role,
    Site,
    Statement,
    awaitables,
    callee_of,
    calls_in,
    changes,
    constant,
    edits,
    effects,
    expected_by,
    expected_errors,
    flow,
    in_cleanup,
    last_name,
    limits,
    receiver,
    replace,
    role_of,
    termination,
    value_of,
)


def add_await(site: Site[Any], *, safe: bool) -> Rewrite | None:
    """Return the fix that awaits an expression, or None where `await` is not allowed."""
    if not edits.can_await(site):
        return None
    awaited = cst.Await(edits.bare(site.node))
    parent = site.parent.node if site.parent else None
    if isinstance(parent, cst.Attribute | cst.Subscript | cst.Call) and not site.node.lpar:
        awaited = awaited.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])
    return Rewrite("Add `await`", (replace(site, awaited),), safe)


def add_call(method: Site[Any]) -> Rewrite | None:
    """Return the fix that calls a method, and awaits the call if the method is async."""
    call, function = cst.Call(edits.bare(method.node)), value_of(method).function
    if function is None or not function.is_async:
        return Rewrite("Call the method", (replace(method, call),))
    if not edits.can_await(method):
        return None
    return Rewrite("Call and await the method", (replace(method, cst.Await(call)),))


def move_await(whole: Site[cst.Await], call: Site[Any]) -> Rewrite | None:
    """Return the fix that turns `await f().x` into `(await f()).x`.

    There is none for `await f().g()`, because `g` may need an `await` of its own.
    """
    if type(whole.node.expression) is cst.Call or whole.node.expression.lpar:
        return None
    awaited = cst.Await(call.node, lpar=[cst.LeftParen()], rpar=[cst.RightParen()])
    moved = whole.node.expression.deep_replace(call.node, awaited)
    assert isinstance(moved, cst.CSTNode)
    # The statement raises as it stands, so only a test that expects the error can be passing.
    is_safe = not expected_errors(call.statement)
    return Rewrite("Await the call itself", (replace(whole, moved),), is_safe)


def is_safe_to_await(call: Site[cst.Call]) -> bool:
    """Return True if awaiting a call can neither hang a right test nor make it fail."""
    found, callee = awaitables.awaitable_at(call), callee_of(call)
    if not (found and found.is_certain and awaitables.is_plain_async_def(callee)):
        return False
    if not edits.can_await(call) or (callee.function and termination.holds_a_lock(call.statement)):
        return False
    if callee.function and not termination.can_return(callee.function):
        return bool(expected_errors(call.statement))
    executed = termination.statements_run_by(call)
    return executed is not None and not _may_rely_on_no_effect(call, executed)


def _may_rely_on_no_effect(call: Site[cst.Call], executed: list[Statement]) -> bool:
    """Return True if a later check may say that the call has had no effect."""
    if role_of(call.scope) is Role.SET_UP and not in_cleanup(call.statement):
        return True  # Any test that uses it may.
    for start in _with_callers(call.statement, 1):
        has_awaited = is_repeated = False
        for action in effects.actions_after(start):
            has_awaited = has_awaited or action.site.statement.awaits
            is_repeated = is_repeated or action.site.shape == call.shape
            if action.effect is Effect.CHECK and (is_repeated or expected_by(action.site)):
                return True
            for claim in effects.claims_of(action):
                is_unaffected = not has_awaited and _is_untouched(claim, call, executed)
                if not is_unaffected and _says_nothing_happened(claim, start):
                    return True
    return False


def _with_callers(statement: Statement, depth: int) -> Iterator[Statement]:
    """Yield a statement, and the statements that run it by calling its helper."""
    yield statement
    if role_of(statement.scope) is not Role.TEST and not limits.HELPERS.is_passed_by(depth):
        for caller in flow.callers(statement.scope):
            yield from _with_callers(caller, depth + 1)


def _says_nothing_happened(claim: Claim, since: Statement) -> bool:
    """Return True for a claim of absence, of an attribute's first value, or of no change."""
    is_a_denial = claim.says_nothing_is_there or claim.relation is Relation.UNEQUAL
    if is_a_denial or last_name(claim.subject.node) == "empty":
        return True
    first_value = value_of(claim.topic).site
    expected = [side.shape for side in claim.sides if side != claim.topic]
    if constant(claim.topic) is True or (first_value and first_value.shape in expected):
        return True
    return not changes.expects_a_change(claim, since)


def _is_untouched(claim: Claim, call: Site[cst.Call], executed: list[Statement]) -> bool:
    """Return True if a claim is about a plain attribute of the receiver that the call leaves be."""
    owner, topic = receiver(call), value_of(claim.topic)
    if not (executed and owner and claim.topic.path.rpartition(".")[0] == owner.path):
        return False
    is_set_once = topic.site is not None and topic.site.scope.name == "__init__"
    if not (is_set_once and topic.kind in (Kind.PLAIN, Kind.COLLECTION)):
        return False
    for statement in executed:
        names = {attribute.node.attr.value for attribute in Site.of(statement).find(cst.Attribute)}
        calls_other_code = any(
            callee_of(inner).kind is not Kind.EXTERNAL for inner in calls_in(statement)
        )
        if statement.awaits or calls_other_code or last_name(claim.topic.node) in names:
            return False
    return True
