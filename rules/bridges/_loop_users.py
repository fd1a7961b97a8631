"""Decide whether a blocking call waits for work that may need the event loop."""

from itertools import takewhile
from typing import Any

import libcst as cst

from reactlint.api import (
    Effect,
    Role,
    Site,
    Statement,
    argument,
    called_name,
    calls_in,
    checks_in,
    effects,
    flow,
    helper_behind,
    last_name,
    receiver,
    role_of,
    spawn_at,
    value_of,
)

from ._blockers import Blocker, WaitKind

_RUNS_IN_A_THREAD = ("to_thread", "run_sync", "run_in_executor", "submit", "Thread", "Timer")
_CALLS_INTO_THE_LOOP = ("run_coroutine_threadsafe", "call_soon_threadsafe", "from_thread")
_START_A_TASK = ("create_task", "start_soon", "add_callback", "spawn_callback")


def may_need_the_loop(blocker: Blocker, call: Site[cst.Call]) -> bool:
    """Return True if the wait may need the loop.

    `call` is the blocking call itself, or the call of the helper that holds it.
    """
    if blocker.kind is WaitKind.SLEEP:
        return _stalls_work_before_a_check(call.statement)
    if blocker.kind is not WaitKind.HANDLE:
        return True
    handle = receiver(call) if blocker.call == call else None
    if handle is None:
        return False
    if last_name(call.node) == "wait":
        return _is_set_on_the_loop(handle)
    return _work_uses_the_loop(handle) and not _may_have_finished(handle)


def _stalls_work_before_a_check(sleep: Statement) -> bool:
    """Return True if a sleep stands between a step and its check, or ends a fixture or a helper."""
    earlier = list(flow.before(sleep))
    previous = next(filter(_is_step_or_check, earlier), None)
    following = next(filter(_is_step_or_check, flow.after(sleep)), None)
    is_checked = following is not None and Effect.CHECK in effects.effects_of(following)
    if is_checked and any(map(_starts_a_task, earlier)):
        return True
    if previous is None or checks_in(previous) or not (previous.awaits or flow.step_of(previous)):
        return False
    if following is None or following in sleep.scope.yields:
        return role_of(sleep.scope) in (Role.SET_UP, Role.HELPER)
    return is_checked and not following.awaits


def _is_step_or_check(statement: Statement) -> bool:
    is_handover = statement.awaits or statement in statement.scope.yields
    return is_handover or effects.does_something(statement) or bool(checks_in(statement))


def _starts_a_task(statement: Statement) -> bool:
    calls = calls_in(statement)
    is_spawned = any(spawn and not spawn.is_parallel for spawn in map(spawn_at, calls))
    return is_spawned or any(last_name(call.node) in _START_A_TASK for call in calls)


def _runs_on_the_loop(statement: Statement) -> bool:
    leaves_the_loop = any(last_name(call.node) in _RUNS_IN_A_THREAD for call in calls_in(statement))
    return (statement.awaits or _starts_a_task(statement)) and not leaves_the_loop


def _work_uses_the_loop(handle: Site[Any]) -> bool:
    """Return True if the work behind a thread or a concurrent future visibly uses this loop."""
    origin = value_of(handle).site
    spawn = spawn_at(origin) if origin and type(origin.node) is cst.Call else None
    if spawn is None:
        return False
    if called_name(spawn.call) == "asyncio.run_coroutine_threadsafe":
        loop = argument(spawn.call, 1, "loop")
        getter = value_of(loop).site if loop else None
        return getter is not None and last_name(getter.node).startswith("get_")
    pool = receiver(spawn.call)
    if pool and value_of(pool).name == "concurrent.futures.ProcessPoolExecutor":
        return False
    if function := helper_behind(spawn.work):
        return any(map(function.mentioning, _CALLS_INTO_THE_LOOP))
    # The work is a method of the product, so it counts if the test uses that object on the loop.
    others = (*flow.before(handle.statement), *flow.after(handle.statement))
    return any(
        other.mentions(spawn.work.variables) and _runs_on_the_loop(other) for other in others
    )


def _may_have_finished(handle: Site[Any]) -> bool:
    """Return True if the test has awaited or waited for anything since it started the work."""
    since_start = takewhile(
        lambda earlier: not (earlier.mentions([handle.path]) and effects.starts(earlier)),
        flow.before(handle.statement) if handle.path else (),
    )
    return any(statement.awaits or effects.waits(statement) for statement in since_start)


def _is_set_on_the_loop(event: Site[Any]) -> bool:
    """Return True if the event, or a nested function that uses it, is handed to the loop."""
    earlier = list(flow.before(event.statement))
    if any(
        statement.mentions([event.path]) and _may_leave_event_set(statement)
        for statement in earlier
    ):
        return False
    nested = (statement.defines for statement in earlier if statement.defines)
    setters = [function.name for function in nested if any(flow.uses_of(event.path, function))]
    uses = (use for name in (event.path, *setters) for use in flow.uses_of(name, event.scope))
    return any(
        use.statement in earlier and _runs_on_the_loop(use.statement) and _is_handed_over(use)
        for use in uses
    )


def _may_leave_event_set(statement: Statement) -> bool:
    step = flow.step_of(statement)
    sets = step is not None and last_name(step.node) == "set"
    return sets or effects.waits(statement) or bool(checks_in(statement))


def _is_handed_over(use: Site[Any]) -> bool:
    call = use.called_as
    return call.passed_to is not None if call else use.method_call is None or use.in_lambda
