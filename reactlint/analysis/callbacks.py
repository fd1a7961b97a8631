"""Finds the checks in callbacks, and decides whether the test would notice their failure."""

from typing import Any

import libcst as cst

from reactlint.analysis import effects, flow
from reactlint.analysis.assertions import Check, Style, check_at, checks_among, checks_in
from reactlint.analysis.handlers import handler_of
from reactlint.analysis.helpers import is_test_support
from reactlint.analysis.roles import is_shared
from reactlint.inference import callee_of, value_of
from reactlint.syntax.nodes import last_name, literal_value
from reactlint.syntax.signature import signature
from reactlint.syntax.site import Site, calls_in
from reactlint.syntax.tree import Scope, Statement


def escaping_checks(function: Scope | None, callback: Site[Any]) -> list[Check]:
    """Return the assertions whose failure leaves a function, or the lambda that `callback` is."""
    if lambda_ := value_of(callback).lambda_:
        return [check for call in lambda_.find(cst.Call) if (check := check_at(call))]
    if function is None or not is_test_support(function, callback.module):
        return []
    return [
        check
        for check in checks_among(function.statements)
        if not check.only_narrows_a_type
        and not _always_holds(check)
        and not _is_precondition_of_fake(check)
        and not _is_caught(check)
    ]


def _is_caught(check: Check) -> bool:
    """Return True if a handler catches a check's failure, here or in the helper that it calls."""
    inner = check.check_in_helper if check.style is Style.HELPER else None
    return handler_of(check) is not None or (inner is not None and _is_caught(inner))


def _always_holds(check: Check) -> bool:
    node = check.site.node
    return type(node) is cst.Assert and literal_value(node.test) is True


def _is_precondition_of_fake(check: Check) -> bool:
    """Return True for a call of a fake's method, whose assertions are only its preconditions."""
    function = callee_of(check.site).function if check.style is Style.HELPER else None
    is_method = function and function.parent and function.parent.is_class
    return bool(function and is_method and not is_shared(function))


def is_confirmed(traces: list[Statement], user: Statement) -> bool:
    """Return True if the test, after `user`, asserts or waits on what `traces` record.

    `traces` are statements of a callback, and `user` is the statement that passes it on.
    """
    names = frozenset[str]().union(*map(_recorded_in, traces))
    owners = names
    if traces and traces[0].scope.parent is not user.scope.parent:
        owners = frozenset(name.partition(".")[0] for name in names)  # `self` is not the test's.
    if traces and not owners.isdisjoint(signature(traces[0].scope).parameters):
        names |= user.reads  # The record is left in something that `user` hands over.
    uses = (later for later in flow.after(user) if later.mentions(names))
    return any(checks_in(use) or _waits_until_it_happens(use) for use in uses)


def _recorded_in(statement: Statement) -> frozenset[str]:
    step = flow.step_of(statement)
    is_handed_to_the_loop = step and last_name(step.node) == "call_soon_threadsafe"
    return statement.reads if is_handed_to_the_loop else effects.recorded_in(statement)


def _waits_until_it_happens(statement: Statement) -> bool:
    """Return True for a wait that hangs or raises if the event never happens.

    A `wait` with a timeout does not count, because it just returns False.
    """
    if statement.keyword == "while" or statement.awaits:
        return True
    is_timed = any(
        last_name(call.node) == "wait" and call.node.args for call in calls_in(statement)
    )
    return effects.waits(statement) and not is_timed
