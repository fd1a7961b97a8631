"""Sleeps that give the other side time to be ready."""

import libcst as cst

from reactlint.api import (
    Role,
    Scope,
    Site,
    Sleep,
    Statement,
    arguments,
    called_name,
    calls_in,
    checks_among,
    checks_in,
    confirms_something,
    flow,
    is_shared,
    is_test,
    last_name,
    marks_of,
    receiver,
    references,
    role_of,
    spawn_at,
    value_of,
    vocabulary,
)

from ._changes import speaks_of
from ._steps import (
    Dependant,
    is_like,
    is_step,
    is_stimulus,
    main_call,
    name_of,
    starts_something,
    steps_after,
    steps_before,
    unwaited_steps,
    waits_by_itself,
)

_LONGEST_START_UP = 20
_QUEUES = ("Queue.put", "Queue.put_nowait")


def a_peer(sleep: Sleep, step: Statement) -> Dependant | None:
    """A stimulus that is lost, or refused, unless the other side is ready."""
    line = sleep.call.statement
    if step.keyword in flow.LOOPS or checks_in(step) or not is_step(step) or _is_kept(step):
        return None
    is_a_send = vocabulary.SENDING.start(name_of(step)) or _signals(step)
    is_judged = any(checks_among(flow.after(line)))
    if name_of(step) in vocabulary.TIDYING and not is_a_send:
        return None if is_judged else ends_start_up(sleep)
    if (is_test(line.scope) and not is_judged) or (
        line.previous and line.previous.keyword == "del"
    ):
        return None
    before = [it for it in unwaited_steps(line) if not it.contains(line)]
    started = next(filter(starts_something, before), None)
    if started and (_is_up(started) or _listens_already(started) or _is_a_waiter(started, step)):
        return None
    # A connection that has been made needs no time, unless messages are then routed by it.
    if started and not is_like(started, step) and (is_a_send or name_of(started) != "connect"):
        return Dependant(step, "this needs the other side to be ready")
    is_prepared = _prepares_a_listener(before[0], step) if before else _is_gathered(line.scope)
    return (
        Dependant(step, "this is lost unless the listener is ready")
        if is_a_send and is_prepared
        else None
    )


def _is_up(start: Statement) -> bool:
    """`await broker.start()` has waited for the start, unlike `await nursery.spawn(work)`."""
    call = main_call(start)
    return bool(call and call.is_awaited and not call.node.args and name_of(start) == "start")


def _listens_already(start: Statement) -> bool:
    """The thread runs a `socketserver`, whose socket has queued clients since it was made."""
    threads = (value_of(it).site for call in calls_in(start) if (it := receiver(call)))
    spawns = (spawn_at(it) for it in threads if it and type(it.node) is cst.Call)
    for spawn in filter(None, spawns):
        first_steps = spawn.function.statements[:1] if spawn.function else []
        if "serve_forever" in (last_name(spawn.work.node), *map(name_of, first_steps)):
            return not (spawn.function and spawn.function.is_async)
    return False


def _is_a_waiter(start: Statement, stimulus: Statement) -> bool:
    """The test joins it afterwards. It gets its due in either order, unless it has to subscribe."""
    handles = start.binds.union(
        *(it.variables for call in calls_in(start) if (it := receiver(call)))
    )
    is_joined = any(
        waits_by_itself(line) and line.mentions(handles) for line in steps_after(stimulus)[:3]
    )
    return (
        is_joined and not speaks_of(Site.of(start), vocabulary.LISTENING) and not _signals(stimulus)
    )


def _is_kept(step: Statement) -> bool:
    """A flag that is set, or an item that is queued, is still there for a peer that comes late."""
    call = main_call(step)
    return call is not None and (
        called_name(call).endswith(_QUEUES) or (name_of(step) == "set" and not call.node.args)
    )


def _signals(step: Statement) -> bool:
    """A process must have set its handler first; SIGKILL needs none."""
    given = (value_of(it).name for call in calls_in(step) for it in arguments(call))
    return any(name.startswith("signal.SIG") and name != "signal.SIGKILL" for name in given)


def _prepares_a_listener(action: Statement, stimulus: Statement) -> bool:
    """It acts on one object, the stimulus on another, and what the first then gets is checked."""
    listener, sender = (it and receiver(it) for it in (main_call(action), main_call(stimulus)))
    if listener is None or sender is None or not listener.variables.isdisjoint(sender.variables):
        return False
    return is_stimulus(action) and confirms_something(flow.leads_to(stimulus, listener.variables))


def _is_gathered(function: Scope) -> bool:
    """Beside another coroutine, which is what it gives a head start."""
    takers = (call.passed_to for site in references(function) if (call := site.called_as))
    return any(it and last_name(it.node) == "gather" and len(it.node.args) > 1 for it in takers)


def ends_start_up(sleep: Sleep) -> Dependant | None:
    """A helper or fixture that sets something going, sleeps, and hands over."""
    line, function = sleep.call.statement, sleep.call.scope
    stays_alive = (sleep.seconds or 0) > _LONGEST_START_UP
    if role_of(function) is Role.TEST or function.name in vocabulary.TIDYING or stays_alive:
        return None
    for step in steps_before(line):
        # In a fake or a nested function, a sleep after a plain step may be simulated work.
        is_plain = is_shared(function) and (
            role_of(function) is Role.SET_UP or not _is_wrapped(function)
        )
        is_a_command = is_plain and step is line.previous and flow.step_of(step)
        if starts_something(step) or (is_a_command and _may_take_a_while(name_of(step))):
            return None if _listens_already(step) else Dependant(step, "this may take longer")
    return None


def _is_wrapped(function: Scope) -> bool:
    """A decorator may run it anywhere: as a job, say, of which the sleep is the work."""
    marks = (mark.name for mark in marks_of(function) if not mark.name.startswith("pytest."))
    return not function.yields and any(not it.startswith("builtins.") for it in marks)


def _may_take_a_while(name: str) -> bool:
    return name not in ("append", "add", "set") and name not in vocabulary.TIDYING
