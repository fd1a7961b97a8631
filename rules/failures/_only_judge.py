"""A handler that holds the assertions on an error which nothing obliges the step to raise."""

from collections.abc import Iterable

import libcst as cst

from reactlint.api import (
    Check,
    Claim,
    Handler,
    Kind,
    Relation,
    Role,
    Scope,
    Site,
    Statement,
    Style,
    arguments,
    calls_in,
    can_fail,
    checks_among,
    checks_in,
    claims_among,
    expected_errors,
    flow,
    helper_behind,
    in_test_flow,
    is_shared,
    is_test,
    last_name,
    poll_at,
    query,
    role_of,
    value_of,
    vocabulary,
)

from ._placeholders import is_a_placeholder
from ._swallowing import always_fails, notes_of

_DEFINITIONS = (Kind.MODULE, Kind.EXTERNAL, Kind.CLASS, Kind.FUNCTION)
_RULES_OUT = (Relation.NOT_IN, Relation.UNEQUAL, Relation.FALSE)


def is_only_judge(handler: Handler) -> bool:
    """The handler asserts on the error, and nothing fails if there is none."""
    guard = handler.guard
    checks = [it for it in checks_among(handler.actions) if not _is_handed_on(it)]
    if all(map(is_a_placeholder, checks)) or always_fails(handler.actions):
        return False
    if not in_test_flow(guard) or role_of(guard.scope) is Role.SET_UP:
        return False
    if flow.enclosing_loop(guard) or _only_tolerates(handler):
        return False
    return not _must_raise(handler.guarded) and not _success_is_noticed(handler)


def _is_handed_on(check: Check) -> bool:
    """As a result, or as a `raises` that is entered later."""
    line = check.statement
    is_stored = check.style is Style.RAISES and bool(line.binds) and not line.keyword
    return is_stored or line.keyword == "return"


def _only_tolerates(handler: Handler) -> bool:
    """Raising nothing is a right outcome, and the handler limits which errors are, too."""
    if "ImportError" in handler.caught or handler.catches_timeouts:
        return True
    if any(last_name(it.node) in vocabulary.TIDYING for it in _steps(handler.guarded)[-1:]):
        return True
    function = handler.guard.scope
    is_a_helper = is_shared(function) and not is_test(function)
    if is_a_helper and _steps(list(flow.after(handler.guard))):
        return True  # The step prepares what follows.
    error = _names_of_the_error(handler)
    return all(_rules_out(claim, error) for claim in claims_among(handler.actions))


def _steps(statements: list[Statement]) -> list[Site[cst.Call]]:
    return [call for line in statements for call in calls_in(line)[:1]]


def _names_of_the_error(handler: Handler) -> frozenset[str]:
    """With what is made from it, such as its message."""
    names = handler.at.binds if isinstance(handler.at, Statement) else frozenset()
    for line in handler.actions:
        names |= line.binds if line.mentions(names) else frozenset()
    return names


def _rules_out(claim: Claim, error: frozenset[str]) -> bool:
    """`"busy" not in str(error)`. `not error.retry` says what the expected error is like."""
    if claim.subject.path in error and claim.says_nothing_is_there and claim.other is None:
        return True
    is_a_flag = claim.relation is Relation.FALSE and bool(claim.subject.path)
    is_about_it = any(side.variables & error for side in claim.sides)
    return claim.relation in _RULES_OUT and is_about_it and not is_a_flag


def _must_raise(guarded: list[Statement]) -> bool:
    """The `try` is only there to have an exception at hand."""
    for line in guarded:
        if (poll := poll_at(line)) and poll.has_no_condition and not poll.exits:
            return True
        step = flow.step_of(line)
        function = helper_behind(step.at(step.node.func)) if step else None
        if step and function and not function.decorators and _is_made_to_fail(function, step):
            return True
        if type(line.node) is cst.Expr and not line.reads and not line.does_nothing:
            return True  # `1 / 0`, or a bare `yield` that an error is thrown into.
    return False


def _is_made_to_fail(helper: Scope, call: Site[cst.Call]) -> bool:
    """It ends in `raise`, or runs nothing of the product that could decide the outcome."""
    body = helper.statements
    if all(it.is_literal for it in arguments(call)) and _is_self_contained(helper):
        return True
    ends_in_raise = bool(body) and body[-1].keyword == "raise" and not any(body[-1].ancestors())
    return ends_in_raise and not any(line.keyword == "return" for line in body)


@query(on_cycle=False)
def _is_self_contained(helper: Scope) -> bool:
    """It only computes, with plain variables and with helpers that do the same."""
    for line in helper.statements:
        if line.awaits or checks_in(line) or Site.of(line).find(cst.Attribute):
            return False
        called = (helper_behind(it.at(it.node.func)) for it in calls_in(line))
        if not all(it and _is_self_contained(it) for it in called):
            return False
    return True


def _success_is_noticed(handler: Handler) -> bool:
    guard = handler.guard
    later = list(flow.after(guard))
    # Where the handler returns, what follows the `try` is its `else`.
    leaves = any(it.keyword == "return" and it.parent is handler.at for it in handler.actions)
    success = [*handler.guarded, *handler.otherwise, *(later if leaves else ())]
    if _has_raised_already(handler) or can_fail(success) or expected_errors(guard):
        return True
    if any(line.keyword == "return" for line in success):
        return True
    if any(last_name(it.node) == "warns" for it in flow.enclosing_contexts(guard)):
        return True
    if any(line.keyword == "return" and line.node.value for line in handler.actions):
        return True
    notes = frozenset[str]().union(*map(notes_of, (*handler.actions, *success)))
    if always_fails(later) or any(it.statement.mentions(notes) for it in checks_among(later)):
        return True
    return _is_also_judged_outside(handler, later)


def _has_raised_already(handler: Handler) -> bool:
    """An earlier `raises` block has shown that the same call gives this error."""
    proofs = (it for it in flow.before(handler.guard) if expected_errors(it) & {*handler.caught})
    shapes = {call.shape for line in proofs for call in calls_in(line)}
    return any(it.shape in shapes for it in _steps(handler.guarded)[-1:])


def _is_also_judged_outside(handler: Handler, later: list[Statement]) -> bool:
    """The handler's claims are repeated, or are about something that the test asserts anyway."""
    claims = list(claims_among(handler.actions))
    before, after = _unconditional(flow.before(handler.guard)), _unconditional(later)
    if {it.shape for it in claims} <= {it.shape for it in after}:
        return True
    own = _names_of_the_error(handler).union(
        *(line.reads for line in handler.guarded), *(line.binds for line in handler.actions)
    )
    return not (_objects_in(claims) - own).isdisjoint(_objects_in([*before, *after]))


def _unconditional(lines: Iterable[Statement]) -> list[Claim]:
    outside = (it for it in lines if all(block.keyword != "except" for block in it.ancestors()))
    return list(claims_among(outside))


def _objects_in(claims: list[Claim]) -> set[str]:
    sides = (side for claim in claims for side in claim.sides)
    names = (it for side in sides for it in side.find(cst.Name) if it.path in side.variables)
    return {it.path for it in names if value_of(it).kind not in _DEFINITIONS}
