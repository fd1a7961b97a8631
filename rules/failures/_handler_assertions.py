"""Find a handler that holds the only assertions, although nothing requires the error."""

from collections.abc import Iterator

import libcst as cst

from reactlint.api import (
    Claim,
    Fault,
    Handler,
    Kind,
    Outcome,
    Relation,
    Statement,
    Style,
    calls_in,
    can_fail,
    checks_among,
    claims_among,
    edge_to_handler,
    effects,
    flow,
    helper_behind,
    in_test_flow,
    is_shared,
    is_test,
    outcome_after,
    outcome_without_error,
    value_of,
)

_NO_CLAIMS = (Style.FAIL, Style.RAISES)
_DEFINITIONS = (Kind.MODULE, Kind.EXTERNAL, Kind.CLASS, Kind.FUNCTION)
_DENIALS = (Relation.NOT_IN, Relation.UNEQUAL, Relation.FALSE)


def assertions_only_in_handler(handler: Handler) -> Iterator[Fault]:
    """Yield a fault if the handler asserts on an error, but the test also passes without it."""
    if not any(checks_among(handler.actions)) or can_fail(handler.guarded):
        return
    if not in_test_flow(handler.guard) or not _expects_this_error(handler):
        return
    if any(map(_is_made_to_raise, handler.guarded)):
        return
    if outcome_without_error(handler, _objects_checked_in(handler)) is Outcome.CANNOT_FAIL:
        yield Fault(
            handler.at,
            "the assertions are only in this handler, so the test cannot fail if nothing is raised",
            "use `pytest.raises`, or add `else: pytest.fail(...)`",
            related={next(checks_among(handler.actions)).site: "runs only after an error"},
        )


def _expects_this_error(handler: Handler) -> bool:
    """Return True if a handler asserts what the error is, and not just what it must not be."""
    checks = (check for check in checks_among(handler.actions) if check.style not in _NO_CLAIMS)
    claims = claims_among(check.statement for check in checks)
    if all(claim.is_about_literals or _rules_out(claim, handler) for claim in claims):
        return False
    if "ImportError" in handler.caught or handler.catches_timeouts or _only_prepares(handler):
        return False
    # A handler that fails in the end only reports on an error that the test does not want.
    return outcome_after(edge_to_handler(handler, handler.guarded[0])) is not Outcome.MUST_FAIL


def _only_prepares(handler: Handler) -> bool:
    """Return True if the step may fail or not: it cleans up, or its helper continues after it."""
    function = handler.guard.scope
    is_a_helper = is_shared(function) and not is_test(function)
    goes_on = is_a_helper and any(map(calls_in, flow.after(handler.guard)))
    return goes_on or effects.stops(handler.guarded[-1])


def _rules_out(claim: Claim, handler: Handler) -> bool:
    """Return True if the claim only rules an error out, as `"busy" not in str(error)` does.

    `not error.can_retry` does not count, because it describes the error.
    """
    errors = handler.at.binds if isinstance(handler.at, Statement) else frozenset()
    for statement in handler.actions:
        if statement.mentions(errors):
            errors |= statement.binds  # This may be the error's message.
    if claim.subject.path in errors and claim.relation is Relation.NONE:
        return True
    is_a_flag = type(claim.subject.node) is cst.Attribute and claim.relation is Relation.FALSE
    is_about_the_error = any(side.variables & errors for side in claim.sides)
    return claim.relation in _DENIALS and is_about_the_error and not is_a_flag


def _objects_checked_in(handler: Handler) -> set[str]:
    """Return the variables that the handler asserts on. Without the error, they may differ."""
    sides = (side for claim in claims_among(handler.actions) for side in claim.sides)
    names = (name for side in sides for name in side.find(cst.Name) if name.path in side.variables)
    return {name.path for name in names if value_of(name).kind not in _DEFINITIONS}


def _is_made_to_raise(statement: Statement) -> bool:
    """Return True for `1 / 0` or a helper that always raises, which produce an error on purpose."""
    if step := flow.step_of(statement):
        helper = helper_behind(step.at(step.node.func))
        if helper is None or helper.mentioning("except"):
            return False
        return flow.on_every_path(flow.entry_of(helper), lambda inner: inner.keyword == "raise")
    return type(statement.node) is cst.Expr and not statement.reads and not statement.does_nothing
