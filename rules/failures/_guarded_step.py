"""Whether a broad handler, or one for timeouts, hides the failure of the step under test."""

from itertools import islice

from reactlint.api import (
    Check,
    Effect,
    Handler,
    Outcome,
    Role,
    Statement,
    Style,
    argument,
    called_name,
    calls_in,
    can_fail,
    checks_in,
    confirms_something,
    constant,
    edge_to_handler,
    effects,
    flow,
    in_test_flow,
    is_deadline,
    last_name,
    outcome_after,
    role_of,
    vocabulary,
)

SHORTEST_HANG_GUARD = 1
"""Nobody guards against a hang with fewer seconds. A shorter timeout is meant to expire."""
_MACHINE = ("ctypes.", "importlib.", "os.", "platform.", "shutil.", "socket.", "subprocess.")
_RECENT_ACTIONS = 6


def hidden_step(handler: Handler, checks: list[Check]) -> Statement | None:
    """Return the guarded step whose failure the test cannot notice. `checks` are guarded too."""
    if not (handler.is_broad or handler.catches_timeouts) or _is_repeated(handler):
        return None
    if not in_test_flow(handler.guard):
        return None
    if not checks and not _may_hold_the_step(handler):
        return None
    steps = list(filter(_is_a_step, handler.guarded))
    if not steps or _joins_stopped_work(handler):
        return None
    if _expects_an_error(handler, checks) or _expects_a_timeout(handler, steps, checks):
        return None
    if not checks and _is_a_probe(handler, steps):
        return None
    # Without checks of its own the step may be meant to fail, and later claims judge what it did.
    outcome = outcome_after(edge_to_handler(handler, steps[0]), affects_product=not checks)
    return steps[-1] if outcome is Outcome.CANNOT_FAIL else None


def _is_a_step(statement: Statement) -> bool:
    return effects.does_something(statement) and not effects.stops(statement)


def _is_repeated(handler: Handler) -> bool:
    """Return True for a drain or a retry, where an error only ends the series or one attempt."""
    has_a_loop = any(statement.keyword in flow.LOOPS for statement in handler.guarded)
    return has_a_loop or flow.enclosing_loop(handler.guard) is not None


def _joins_stopped_work(handler: Handler) -> bool:
    """Return True for `await task` soon after a stop, which is what makes the task raise."""
    inside = (action for statement in handler.guarded for action in effects.actions_in(statement))
    recent = [*inside, *islice(effects.actions_before(handler.guard), _RECENT_ACTIONS)]
    only_waits = all(map(effects.waits, filter(_is_a_step, handler.guarded)))
    return only_waits and any(action.effect is Effect.STOP for action in recent)


def _expects_an_error(handler: Handler, checks: list[Check]) -> bool:
    """Return True if `raises` or another handler says which errors are right or wrong."""
    if any(check.style is Style.RAISES for check in checks):
        return True
    return handler.is_broad and any(can_fail(other.actions) for other in Handler.of(handler.guard))


def _expects_a_timeout(handler: Handler, steps: list[Statement], checks: list[Check]) -> bool:
    """Return True if the timeout cuts the step short on purpose, or shows that nothing came."""
    limits = [limit for step in steps for limit in _time_limits(step)]
    if handler.is_broad and not limits:
        return False
    if checks:
        return not confirms_something(
            each.statement for each in checks if each.style is not Style.FAIL
        )
    is_short = any(
        isinstance(limit, int | float) and limit < SHORTEST_HANG_GUARD for limit in limits
    )
    skips = any(map(flow.skips, handler.actions))
    return not skips and (is_short or can_fail(flow.after(handler.guard)))


def _time_limits(step: Statement) -> list[object]:
    limits = []
    for call in calls_in(step):
        position = int(last_name(call.node) == "wait_for") if is_deadline(call) else None
        if limit := argument(call, position, "timeout"):
            limits.append(constant(limit))
    return limits


def _may_hold_the_step(handler: Handler) -> bool:
    """Return True in a test itself, and in a helper that reads a result for it."""
    function = handler.guard.scope
    if role_of(function) is Role.TEST:
        return True
    is_a_chore = function.name in vocabulary.TIDYING or function.name in vocabulary.PROBING
    return not is_a_chore and _reads_a_result(handler.guarded[-1])


def _reads_a_result(step: Statement) -> bool:
    reads = step.awaits or any(
        last_name(call.node) in vocabulary.READING for call in calls_in(step)
    )
    return reads and (step.keyword == "return" or bool(step.binds))


def _is_a_probe(handler: Handler, steps: list[Statement]) -> bool:
    """Return True if a test gives up when the machine lacks what the rest of the test needs."""
    gives_up = any(flow.skips(each) or each.keyword == "return" for each in handler.actions)
    if not gives_up or role_of(handler.guard.scope) is not Role.TEST:
        return False
    calls = [call for step in steps for call in calls_in(step)]
    if any(called_name(call).startswith(_MACHINE) for call in calls):
        return True
    if any(last_name(call.node) in vocabulary.PROBING for call in calls_in(steps[-1])[:1]):
        return True
    following = next(filter(effects.actions_in, flow.after(handler.guard)), None)
    return following is not None and not (
        checks_in(following) and following.mentions(steps[-1].binds)
    )
