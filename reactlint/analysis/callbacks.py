"""Assertions in functions that other code calls, and whether the test would notice them fail."""

from typing import Any

import libcst as cst

from reactlint.analysis import flow
from reactlint.analysis.assertions import Check, check_at, checks_among, checks_in
from reactlint.analysis.handlers import handlers_around
from reactlint.analysis.helpers import is_test_support
from reactlint.inference import value_of
from reactlint.syntax.nodes import last_name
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
        and not any(handler.catches(check) for handler in handlers_around(check.statement))
    ]


def is_confirmed(traces: list[Statement], user: Statement) -> bool:
    """Whether the test, after `user`, asserts or waits on a trace that these statements leave."""
    names = frozenset[str]().union(*map(_recorded_in, traces))
    if traces and not names.isdisjoint(signature(traces[0].scope).parameters):
        names |= user.reads  # The trace is left in something that `user` hands over.
    later = (line for line in flow.after(user) if line.mentions(names))
    return any(checks_in(line) or _waits_for_a_trace(line) for line in later)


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
