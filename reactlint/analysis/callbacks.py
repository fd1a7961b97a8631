"""Assertions in functions that other code calls, and whether the test would notice them fail."""

from typing import Any

import libcst as cst

from reactlint.analysis import flow
from reactlint.analysis.assertions import Check, Style, check_at, checks_among, checks_in
from reactlint.analysis.handlers import handlers_around
from reactlint.analysis.helpers import is_test_support
from reactlint.analysis.roles import is_shared
from reactlint.inference import callee_of, value_of
from reactlint.syntax.nodes import last_name, literal_value
from reactlint.syntax.signature import signature
from reactlint.syntax.site import Site, calls_in, receiver
from reactlint.syntax.tree import Scope, Statement

_RECORDS = frozenset(
    "add append extend put put_nowait release send set set_result setdefault update".split()
)


def escaping_checks(function: Scope | None, callback: Site[Any]) -> list[Check]:
    """The assertions whose failure leaves a function, or the lambda that `callback` is."""
    if written := value_of(callback).lambda_:
        return [check for call in written.find(cst.Call) if (check := check_at(call))]
    if function is None or not is_test_support(function, callback.module):
        return []
    return [
        check
        for check in checks_among(function.statements)
        if not check.only_narrows_a_type
        and not _always_holds(check)
        and not _guards_a_fake(check)
        and not _is_caught(check)
    ]


def _is_caught(check: Check) -> bool:
    """Here, or in the helper that makes it."""
    inner = check.behind if check.style is Style.HELPER else None
    is_here = any(handler.catches(check) for handler in handlers_around(check.statement))
    return is_here or (inner is not None and _is_caught(inner))


def _always_holds(check: Check) -> bool:
    node = check.site.node
    return type(node) is cst.Assert and literal_value(node.test) is True


def _guards_a_fake(check: Check) -> bool:
    """What a fake's method asserts is its precondition, not a check of the test's."""
    function = callee_of(check.site).function if check.style is Style.HELPER else None
    is_method = function and function.parent and function.parent.is_class
    return bool(function and is_method and not is_shared(function))


def is_confirmed(traces: list[Statement], user: Statement) -> bool:
    """Whether the test, after `user`, asserts or waits on a trace that these statements leave."""
    names = frozenset[str]().union(*map(_recorded_in, traces))
    owners = {name.partition(".")[0] for name in names} if _is_an_objects(traces, user) else names
    if traces and not owners.isdisjoint(signature(traces[0].scope).parameters):
        names |= user.reads  # The trace is left in something that `user` hands over.
    later = (line for line in flow.after(user) if line.mentions(names))
    return any(checks_in(line) or _waits_for_a_trace(line) for line in later)


def _is_an_objects(traces: list[Statement], user: Statement) -> bool:
    """Whether their `self` is another object than the test's."""
    return bool(traces) and traces[0].scope.parent is not user.scope.parent


def _recorded_in(statement: Statement) -> frozenset[str]:
    """What a statement leaves a trace in: `seen` for `seen.append(x)`."""
    step = flow.step_of(statement)
    name = last_name(step.node) if step else ""
    if step and name in _RECORDS and (target := receiver(step)):
        return target.variables
    return statement.reads if name == "call_soon_threadsafe" else statement.binds


def _waits_for_a_trace(statement: Statement) -> bool:
    """A wait that hangs or raises if the trace never comes; a timed `wait` only returns False."""
    return (
        statement.keyword == "while"
        or statement.awaits
        or any(
            last_name(call.node) in ("get", "result")
            or (last_name(call.node) == "wait" and not call.node.args)
            for call in calls_in(statement)
        )
    )
