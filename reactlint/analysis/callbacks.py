"""Assertions in functions that other code calls, and whether the test would notice them fail."""

from typing import Any

import libcst as cst

from reactlint.analysis import flow
from reactlint.analysis.assertions import (
    Check,
    check_at,
    checks_among,
    checks_in,
    only_narrows_a_type,
)
from reactlint.analysis.handlers import handlers_around
from reactlint.analysis.roles import is_test_support
from reactlint.inference.infer import value_of
from reactlint.inference.values import Kind
from reactlint.syntax.site import Site, last_name, receiver
from reactlint.syntax.tree import Scope, Statement

_RECORDS = frozenset(
    "add append extend put put_nowait release send set set_result setdefault update".split()
)


def function_of(callback: Site[Any]) -> Scope | None:
    value = value_of(callback)
    return value.scope if value.kind in (Kind.FUNCTION, Kind.CALLABLE) else None


def lambda_of(callback: Site[Any]) -> Site[cst.Lambda] | None:
    made = value_of(callback).site
    return made if made and type(made.node) is cst.Lambda else None


def escaping_checks(function: Scope | None, callback: Site[Any]) -> list[Check]:
    """The assertions whose failure leaves a function or a lambda."""
    if written := lambda_of(callback):
        return [check for call in written.find(cst.Call) if (check := check_at(call))]
    if function is None or not is_test_support(function, callback.module):
        return []
    return [
        check
        for check in checks_among(function.statements)
        if not only_narrows_a_type(check)
        and not any(handler.catches(check) for handler in handlers_around(check.statement))
    ]


def recorded_names(statement: Statement) -> set[str]:
    """What a statement leaves a trace in: `seen` for `seen.append(x)`."""
    step = flow.step_of(statement)
    target = receiver(step) if step and last_name(step.node) in _RECORDS else None
    if target:
        return flow.variables(target.text)
    if step and "call_soon_threadsafe" in statement.code:
        return flow.variables(statement.code)
    return flow.assigned_names(statement)


def is_confirmed(traces: list[Statement], user: Statement) -> bool:
    """Whether the test, after `user`, asserts or waits on a trace that these statements leave."""
    names = {name for statement in traces for name in recorded_names(statement)}
    given = (
        flow.variables(user.code) if traces and _leaves_trace_in_parameter(traces, names) else set()
    )
    return any(
        flow.shares_variable(line, names | given) and (checks_in(line) or _waits_for_a_trace(line))
        for line in flow.after(user)
    )


def _leaves_trace_in_parameter(traces: list[Statement], names: set[str]) -> bool:
    header = traces[0].scope.header
    return header is not None and flow.shares_variable(header, names)


def _waits_for_a_trace(statement: Statement) -> bool:
    """A wait that hangs or raises if the trace never comes."""
    code = statement.code
    if code.endswith(")") and ".wait(" in code and "await" not in code:
        return code.endswith(".wait()")
    return statement.keyword == "while" or any(it in code for it in ("await ", ".get(", ".result("))
