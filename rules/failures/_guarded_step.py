"""Decide whether a broad handler, or one for timeouts, hides a failure of the tested step."""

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
"""A timeout of fewer seconds than this is meant to expire, and not to catch a hang."""
_SYSTEM_MODULES = ("ctypes.", "importlib.", "os.", "platform.", "shutil.", "socket.", "subprocess.")
_RECENT_ACTIONS = 6


def hidden_step(handler: Handler, checks: list[Check]) -> Statement | None:
    """Return the guarded step whose failure the test cannot notice, or None.

    `checks` are the checks in the same guarded block.
    """
    if not (handler.is_broad or handler.catches_timeouts) or _is_repeated(handler):
        return None
    if not in_test_flow(handler.guard):
        return None
    if not checks and not _may_guard_the_tested_step(handler):
        return None
    steps = list(filter(_does_work, handler.guarded))
    if not steps or _joins_stopped_work(handler):
        return None
    if _expects_an_error(handler, checks) or _expects_a_timeout(handler, steps, checks):
        return None
    if not checks and _is_a_probe(handler, steps):
        return None
    # A step with no checks beside it may be meant to fail, so later checks of the product count.
    outcome = outcome_after(edge_to_handler(handler, steps[0]), affects_product=not checks)
    return steps[-1] if outcome is Outcome.CANNOT_FAIL else None


def _does_work(statement: Statement) -> bool:
    """Return True if a statement does something other than stopping work, which is cleanup."""
    return effects.does_something(statement) and not effects.stops(statement)


def _is_repeated(handler: Handler) -> bool:
    """Return True for a drain or a retry, where an error only ends the series or one attempt."""
    has_a_loop = any(statement.keyword in flow.LOOPS for statement in handler.guarded)
    return has_a_loop or flow.enclosing_loop(handler.guard) is not None


def _joins_stopped_work(handler: Handler) -> bool:
    """Return True for `await task` soon after a stop, which is what makes the task raise."""
    inside = (action for statement in handler.guarded for action in effects.actions_in(statement))
    recent = [*inside, *islice(effects.actions_before(handler.guard), _RECENT_ACTIONS)]
    only_waits = all(map(effects.waits, filter(_does_work, handler.guarded)))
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
            check.statement for check in checks if check.style is not Style.FAIL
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


def _may_guard_the_tested_step(handler: Handler) -> bool:
    """Return True if the handler is in a test, or in a helper that reads a result for one."""
    function = handler.guard.scope
    if role_of(function) is Role.TEST:
        return True
    is_cleanup_or_probe = function.name in vocabulary.TIDYING or function.name in vocabulary.PROBING
    return not is_cleanup_or_probe and _reads_a_result(handler.guarded[-1])


def _reads_a_result(step: Statement) -> bool:
    reads = step.awaits or any(
        last_name(call.node) in vocabulary.READING for call in calls_in(step)
    )
    return reads and (step.keyword == "return" or bool(step.binds))


def _is_a_probe(handler: Handler, steps: list[Statement]) -> bool:
    """Return True if a test gives up when the machine lacks what the rest of the test needs."""
    gives_up = any(flow.skips(step) or step.keyword == "return" for step in handler.actions)
    if not gives_up or role_of(handler.guard.scope) is not Role.TEST:
        return False
    calls = [call for step in steps for call in calls_in(step)]
    if any(called_name(call).startswith(_SYSTEM_MODULES) for call in calls):
        return True
    if any(last_name(call.node) in vocabulary.PROBING for call in calls_in(steps[-1])[:1]):
        return True
    following = next(filter(effects.actions_in, flow.after(handler.guard)), None)
    return following is not None and not (
        checks_in(following) and following.mentions(steps[-1].binds)
    )
