"""Whether what a blocking call waits for may need the loop that it blocks."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Any

import libcst as cst

from reactlint.api import (
    Kind,
    Role,
    Scope,
    Site,
    Statement,
    arguments,
    called_name,
    calls_in,
    checks_in,
    clocks,
    flow,
    helper_behind,
    is_instance,
    last_name,
    only_logs,
    poll_at,
    receiver,
    role_of,
    sleep_at,
    sleeps_in,
    spawn_at,
    value_of,
    vocabulary,
)

from ._blockers import HANDLES, Blocker, Way

_OFF_THE_LOOP = ("to_thread", "run_sync", "run_in_executor", "submit", "Thread", "Timer")
_ONTO_THE_LOOP = ("run_coroutine_threadsafe", "call_soon_threadsafe", "from_thread")
_STARTS_A_TASK = ("create_task", "start_soon", "add_callback", "spawn_callback")
_READS_MEMORY = ("count", "done", "empty", "is_set", "items", "keys", "qsize", "values")
_FINISHES = ("as_completed", "done", "is_alive", "is_set", "shutdown", "wrap_future")
_PROCESSES = ("subprocess.", "multiprocessing.", "asyncio.create_subprocess", "os.kill")


def may_need_the_loop(blocker: Blocker, call: Site[cst.Call]) -> bool:
    """`call` is the blocker itself, or leads to it."""
    earlier = list(_earlier(call.statement))
    if blocker.way is Way.HANDLE:
        return blocker.call == call and _handle_needs_it(call, earlier)
    if blocker.way is Way.POLL:
        return _poll_needs_it(blocker.call, call, earlier)
    return blocker.way is not Way.SLEEP or _is_a_guessed_wait(call, earlier)


def _earlier(statement: Statement) -> Iterator[Statement]:
    """Latest first. A nested function may be called after anything in the one around it."""
    yield from flow.before(statement)
    outer = statement.scope.parent
    if outer and outer.is_function and not statement.scope.is_async:
        yield from reversed(outer.statements)


def _starts_a_task(line: Statement) -> bool:
    return any(
        last_name(it.node) in _STARTS_A_TASK or ((spawn := spawn_at(it)) and not spawn.is_parallel)
        for it in calls_in(line)
    )


def _runs_on_the_loop(line: Statement) -> bool:
    names = (it.node.value for it in Site.of(line).find(cst.Name))
    return (line.awaits or _starts_a_task(line)) and set(names).isdisjoint(_OFF_THE_LOOP)


def _is_used_on_the_loop(variables: frozenset[str], earlier: list[Statement]) -> bool:
    return any(line.mentions(variables) and _runs_on_the_loop(line) for line in earlier)


def _is_a_guessed_wait(call: Site[cst.Call], earlier: list[Statement]) -> bool:
    """It stands between a step and its check, and the loop gets no turn in between."""
    step = next(filter(_acts, earlier), None)
    ahead = next(filter(_acts, flow.after(call.statement)), None)
    if step is None or _waits_for_the_clock(step, ahead):
        return False
    if ahead and checks_in(ahead) and any(map(_starts_a_task, earlier)):
        return True
    is_a_command = flow.step_of(step) is not None and not checks_in(step)
    if not (is_a_command or (step.awaits and not checks_in(step))) or _waits_for_others(earlier):
        return False
    if _is_a_sync_driver(call, step, earlier):
        return False
    if ahead is None or ahead in call.scope.yields:
        has_tidied = any(last_name(it.node) in vocabulary.TIDYING for it in calls_in(step)[:1])
        return role_of(call.scope) is not Role.TEST and not has_tidied  # It hands over to the test.
    return bool(checks_in(ahead)) and not ahead.awaits and not _asks_a_process(ahead)


def _is_a_sync_driver(pause: Site[cst.Call], step: Statement, earlier: list[Statement]) -> bool:
    """An object whose steps and pauses all block drives something off the loop, like a browser."""
    driver = receiver(pause)
    if driver is None or driver.path == "self" or value_of(driver).kind is not Kind.INSTANCE:
        return False
    return step.mentions(driver.variables) and not _is_used_on_the_loop(driver.variables, earlier)


def _asks_a_process(check: Statement) -> bool:
    return any(
        is_instance(value_of(it), "subprocess.Popen") for it in Site.of(check).find(cst.Name)
    )


def _acts(line: Statement) -> bool:
    does_more_than_log = not all(map(only_logs, calls_in(line)))
    return does_more_than_log or line.awaits or bool(checks_in(line)) or line in line.scope.yields


def _waits_for_the_clock(step: Statement, ahead: Statement | None) -> bool:
    """It sets timestamps apart, or lets something expire."""
    lines = [step, ahead] if ahead else [step]
    names = [it.node.value for line in lines for it in Site.of(line).find(cst.Name)]
    is_timed = any(clocks.reads_the_clock(it) for line in lines for it in calls_in(line))
    return is_timed or any(it in vocabulary.TIMESTAMP or it in vocabulary.EXPIRY for it in names)


def _waits_for_others(earlier: list[Statement]) -> bool:
    """The test has visibly started a thread or a process."""
    return any(
        called_name(it).startswith(_PROCESSES) or ((spawn := spawn_at(it)) and spawn.is_parallel)
        for line in earlier
        for it in calls_in(line)
    )


def _poll_needs_it(sleep: Site[cst.Call], call: Site[cst.Call], earlier: list[Statement]) -> bool:
    """Unless it asks something outside by a sync request, which the loop cannot be serving."""
    loop = next(filter(poll_at, sleep.statement.ancestors()), sleep.statement)
    rounds = [loop, *loop.inside()]
    if any(not it.blocks_the_thread for line in rounds for it in sleeps_in(line)):
        return False  # It yields to the loop as well, so it blocks on purpose.
    if any(last_name(it.node) == "is_alive" for line in rounds for it in calls_in(line)):
        return False  # It waits for a thread or a process to end.
    if any(line.awaits for line in rounds) or any(map(_starts_a_task, earlier)):
        return True
    asked = [Site.of(line) for line in rounds if line.keyword != "raise"]
    for given in arguments(call) if call != sleep else ():
        function = helper_behind(given)
        asked += map(Site.of, function.statements) if function else [given]
    return _reads_only_memory(asked) and not _waits_for_others(earlier)


def _reads_only_memory(sites: Iterable[Site[Any]]) -> bool:
    methods = (call for site in sites for call in site.find(cst.Call) if receiver(call))
    return all(
        last_name(it.node) in _READS_MEMORY
        or sleep_at(it)
        or clocks.reads_the_clock(it)
        or only_logs(it)
        or called_name(it).startswith("pytest.")
        for it in methods
    )


def _handle_needs_it(call: Site[cst.Call], earlier: list[Statement]) -> bool:
    owner = receiver(call)
    made = value_of(owner).site if owner else None
    if owner is None or made is None or _is_finished(call, owner, earlier):
        return False
    if last_name(call.node) == "wait":
        return _is_set_on_the_loop(owner.path, call.scope, earlier)
    if called_name(made) == "asyncio.run_coroutine_threadsafe":
        loops = (value_of(it).site for it in arguments(made)[1:])
        return any(it and last_name(it.node).startswith("get_") for it in loops)
    spawn = spawn_at(made) if type(made.node) is cst.Call else None
    if spawn is None or not spawn.is_parallel or _is_in_a_process(spawn.call):
        return False
    if function := helper_behind(spawn.work):
        return any(map(function.mentioning, _ONTO_THE_LOOP))
    return _is_used_on_the_loop(spawn.work.variables, earlier + list(flow.after(call.statement)))


def _is_in_a_process(submit: Site[cst.Call]) -> bool:
    pool = receiver(submit)
    return pool is not None and value_of(pool).name == "concurrent.futures.ProcessPoolExecutor"


def _is_set_on_the_loop(event: str, test: Scope, earlier: list[Statement]) -> bool:
    """The event, or a nested function that uses it, is handed to something on the loop."""
    nested = (line.defines for line in earlier if line.defines)
    users = [it.name for it in nested if any(line.mentions([event]) for line in it.statements)]
    uses = (use for name in (event, *users) for use in flow.uses_of(name, test))
    return any(
        use.statement in earlier and _runs_on_the_loop(use.statement) and _is_handed_over(use)
        for use in uses
    )


def _is_handed_over(use: Site[Any]) -> bool:
    call = use.called_as
    return call.passed_to is not None if call else use.method_call is None or use.in_lambda


def _is_finished(call: Site[cst.Call], owner: Site[Any], earlier: list[Statement]) -> bool:
    names = owner.variables
    if any(line.mentions(names) and _finishes(line) for line in earlier):
        return True
    # The test has awaited its exchange with the thread, and now only tidies it away.
    since_start = takewhile(lambda line: not line.mentions(names), earlier)
    has_awaited = any(line.awaits and not sleeps_in(line) for line in since_start)
    return has_awaited and last_name(call.node) == "join"


def _finishes(line: Statement) -> bool:
    """It sees the work end, or has another thread wait for it."""
    return any(
        last_name(it.node) in (_FINISHES if it.called_as else HANDLES)
        for it in Site.of(line).find(cst.Attribute)
    )
