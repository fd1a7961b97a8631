"""Whether a retry must go on for as long as the sleep did, once its assertions hold."""

from typing import Any

import libcst as cst

from reactlint.api import (
    Claim,
    Relation,
    Site,
    Statement,
    binders_of,
    checks_in,
    claims_among,
    flow,
    in_cleanup,
    is_test,
    last_name,
    receiver,
    vocabulary,
)

from ._steps import is_step, name_of

_EVER_CALLED = (
    "assert_called", "assert_awaited", "assert_any_call", "assert_any_await", "assert_has_calls",
    "assert_has_awaits",
)  # fmt: skip
_FINAL = ("called", "done", "cancelled")
_TALLIES = ("call_count", "await_count", "call_args_list", "mock_calls")
_SHRINKING = ("clear", "del", "discard", "pop", "popleft", "remove")


def needs_a_hold(retried: list[Statement]) -> bool:
    """Only what cannot be undone goes without, and only if nothing else had use for the time."""
    last = retried[-1]
    if not is_test(last.scope) or flow.enclosing_loop(last) or any(it.body for it in retried):
        return True
    if any(map(checks_in, last.ancestors())) or not all(map(_only_tidies, flow.after(last))):
        return True
    return not all(map(_stays_true, claims_among(retried))) or any(
        it.keyword == "assert" and not checks_in(it) for it in retried
    )


def _only_tidies(line: Statement) -> bool:
    if checks_in(line) or line.keyword in ("assert", "raise"):
        return False
    return in_cleanup(line) or not is_step(line) or name_of(line) in vocabulary.TIDYING


def _stays_true(claim: Claim) -> bool:
    """An exact count is also true on the way to too many, and a state may be left again."""
    subject = claim.subject
    if claim.relation is Relation.TRUE:
        method = subject.method_call
        if last_name(subject.node) in _FINAL or (method and last_name(method.node) in _EVER_CALLED):
            return True
        is_an_event = type(subject.node) is cst.Call and last_name(subject.node) == "is_set"
        return _only_grows((receiver(subject) if is_an_event else None) or subject)
    is_a_lower_bound = claim.relation.direction < 0 and claim.sides[-1].is_literal
    return (is_a_lower_bound or claim.relation is Relation.IN) and _only_grows(claim.topic)


def _only_grows(site: Site[Any]) -> bool:
    """A mock's tally, the captured log, or a collector or an event of the test's own."""
    if last_name(site.node) in _TALLIES or site.path.startswith("caplog."):
        return True
    function = site.scope
    if any(it.mentions(site.variables) for word in _SHRINKING for it in function.mentioning(word)):
        return False
    binders = binders_of(function, site.path) if type(site.node) is cst.Name else []
    match [getattr(it.node, "value", None) for it in binders]:
        case [cst.List(elements=[])]:
            return True
        case [cst.Call(args=[]) as made]:
            return last_name(made) in ("Event", "set")
    return False
