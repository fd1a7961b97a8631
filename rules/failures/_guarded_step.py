"""Whether what a handler guards is the step under test."""

from itertools import islice
from typing import Any

import libcst as cst

from reactlint.api import (
    Handler,
    Role,
    Scope,
    Site,
    Statement,
    argument,
    arguments,
    called_name,
    calls_in,
    can_fail,
    checks_among,
    checks_in,
    confirms_something,
    constant,
    expected_by,
    flow,
    in_test_flow,
    is_asserted_later,
    is_deadline,
    is_shared,
    last_name,
    only_logs,
    role_of,
    sleeps_in,
    vocabulary,
)

from ._sequel import sequel
from ._swallowing import always_fails, own_checks

_MACHINE = ("ctypes.", "importlib.", "os.", "platform.", "shutil.", "socket.", "subprocess.")
# Nobody guards against a hang with less: such a timeout ends a step that is meant to go on.
_SHORTEST_HANG_GUARD = 1


def step_under_test(handler: Handler) -> Statement | None:
    """The guarded step, unless it is cleanup, a drain, a probe, or expected to fail."""
    guard, body = handler.guard, handler.guarded
    role = role_of(guard.scope)
    if not in_test_flow(guard) or role is Role.SET_UP or _is_expected_to_fail(handler):
        return None
    if any(it.keyword == "except" and always_fails(it.body) for it in guard.ancestors()):
        return None  # It only reports on a failure that is then raised again.
    steps = [line for line in body if _does_something(line)]
    if not steps or all(map(_is_best_effort, steps)) or _joins_cancelled_work(guard):
        return None
    is_drain = flow.enclosing_loop(guard) or any(line.keyword in flow.LOOPS for line in body)
    if is_drain or any(line.keyword in ("import", "from") for line in body):
        return None
    step = steps[-1]
    if checks := own_checks(handler):
        # The timeout is the success of a check that nothing comes.
        return step if confirms_something(it.statement for it in checks) else None
    if any(map(flow.skips, handler.actions)):
        return step if role is Role.TEST and not _is_a_probe(handler, steps) else None
    if role is not Role.TEST:
        return step if _is_reading_helper(guard.scope, step) else None
    later = list(flow.after(guard))
    if step.binds:
        if any(line.keyword == "return" for line in handler.actions):
            # Leaving early may only mean that the test's own reference cannot do it either.
            return step if _reads(step) else None
        only_prepares = confirms_something(later) and not is_asserted_later(step.binds, guard)
        return None if only_prepares else step
    # The test may expect trouble here, and judge what it leaves behind.
    only_waits = not handler.is_broad or any(map(is_deadline, calls_in(step)))
    is_judged = confirms_something(later) or (only_waits and can_fail(later))
    return None if is_judged or _is_cut_short(body) else step


def _is_expected_to_fail(handler: Handler) -> bool:
    """Success fails the test, or another handler singles out the one error that is wrong."""
    contexts = (it for line in handler.guarded for it in flow.with_items(line))
    if always_fails(handler.guarded) or any(map(expected_by, contexts)):
        return True
    return handler.is_broad and any(always_fails(it.actions) for it in Handler.of(handler.guard))


def _is_cut_short(body: list[Statement]) -> bool:
    for call in (it for line in body for it in calls_in(line)):
        position = 1 if last_name(call.node) == "wait_for" else 0
        limit = constant(argument(call, position if is_deadline(call) else None, "timeout"))
        if isinstance(limit, int | float) and limit < _SHORTEST_HANG_GUARD:
            return True
    return False


def _is_a_probe(handler: Handler, steps: list[Statement]) -> bool:
    """It asks the machine something, or gets hold of what the rest of the test needs."""
    calls = [call for line in steps for call in calls_in(line)]
    if any(map(flow.skips, steps)) or any(called_name(it).startswith(_MACHINE) for it in calls):
        return True
    if any(it.at(it.node.func).path in vocabulary.PROBING for it in calls_in(steps[-1])[:1]):
        return True
    following = next((it for it in sequel(handler.guard) if checks_in(it) or calls_in(it)), None)
    if following is None:
        return False
    judged = (it.statement for it in checks_among([following]))
    return not (_reads(steps[-1]) and any(line.mentions(steps[-1].binds) for line in judged))


def _does_something(line: Statement) -> bool:
    acts = any(not only_logs(call) for call in calls_in(line)) or line.awaits
    return acts and not line.defines and not sleeps_in(line)


def _is_reading_helper(helper: Scope, step: Statement) -> bool:
    is_fake = helper.parent and helper.parent.is_class and not is_shared(helper)
    if is_fake or helper.name in vocabulary.TIDYING or helper.name in vocabulary.PROBING:
        return False
    return (step.keyword == "return" or bool(step.binds)) and _reads(step)


def _reads(step: Statement) -> bool:
    return step.awaits or any(last_name(it.node) in vocabulary.READING for it in calls_in(step))


def _is_best_effort(step: Statement) -> bool:
    return any(last_name(call.node) in vocabulary.TIDYING for call in calls_in(step))


def _joins_cancelled_work(guard: Statement) -> bool:
    names = frozenset[str]().union(*(line.reads for line in guard.inside()))
    is_join = all(map(_only_joins, guard.body))
    return any(
        (_cancels(line) and (is_join or line.mentions(names)))
        or (is_join and _is_best_effort(line))
        for line in islice(flow.before(guard), 6)
    )


def _cancels(line: Statement) -> bool:
    return any(last_name(call.node) == "cancel" for call in calls_in(line))


def _only_joins(line: Statement) -> bool:
    """`await task`, or the same through `wait_for`, `gather` or `wait`."""
    if type(line.node) is not cst.Expr or type(line.node.value) is not cst.Await:
        return False
    awaited: Site[Any] = Site(line.node.value.expression, line)
    if type(awaited.node) is cst.Call and last_name(awaited.node) in ("wait_for", "gather", "wait"):
        return any(it.path for it in arguments(awaited)[:1])
    return bool(awaited.path)
