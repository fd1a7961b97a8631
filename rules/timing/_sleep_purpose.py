"""Why a test sleeps: for a condition, to space things out, or for neither."""

from itertools import islice, takewhile
from typing import NamedTuple

import libcst as cst

from reactlint.api import (
    Check,
    Claim,
    Relation,
    Role,
    Scope,
    Site,
    Sleep,
    Statement,
    Style,
    arguments,
    called_name,
    calls_in,
    checks_among,
    checks_in,
    claims_among,
    clocks,
    confirms_something,
    constant,
    expected_by,
    flow,
    handlers_around,
    in_cleanup,
    is_asserted_later,
    is_deadline,
    is_shared,
    is_test,
    last_name,
    marks_of,
    query,
    receiver,
    references,
    role_of,
    sleeps_in,
    spawn_at,
    value_of,
    vocabulary,
)

from ._changes import awaits_a_change, is_about_time, speaks_of, starts_something, was_waited_for
from ._steps import is_step, is_stimulus, main_call, name_of, waits_by_itself

_LONGEST_START_UP = 20
_CUT_SHORT = ("move_on_after", "move_on_at", "suppress", "CancelScope")
_QUEUES = ("Queue.put", "Queue.put_nowait")
_ENDED = ("cancelled", "done")
_CANCELLATIONS = ("CancelledError", "Cancelled", "get_cancelled_exc_class")


class Dependant(NamedTuple):
    """What needs a sleep to have been long enough."""

    statement: Statement
    label: str


def dependant_of(sleep: Sleep) -> Dependant | None:
    line = sleep.call.statement
    if _waits_for_nothing(sleep) or spaces_things_out(sleep) or _ages_something(sleep):
        return None
    if _follows_a_join(line):
        return None
    following = _steps_after(line)
    if not following:
        return _ends_start_up(sleep)
    if sleeps_in(following[0]) or waits_by_itself(following[0]):
        return None
    is_expected = any(map(expected_by, flow.with_items(following[0])))
    stopper = following[1] if is_expected and following[1:] else following[0]
    action = next((it for it in following if is_step(it) or checks_in(it)), following[0])
    return _a_check(line, following) or _a_cut_off(line, stopper) or _a_peer(sleep, action)


def spaces_things_out(sleep: Sleep) -> bool:
    """It sets timestamps or the steps of a series apart, or is itself being timed."""
    line = sleep.call.statement
    before, following = _steps_before(line), _steps_after(line)
    loop = flow.enclosing_loop(line)
    if loop and (line.previous is None or not following or not loop.contains(following[0])):
        return True
    if before and following and not checks_in(following[0]):
        if _is_like(before[0], following[0]) and is_stimulus(following[0]):
            return True
        is_timed = all(
            any(map(clocks.reads_the_clock, calls_in(it))) for it in (before[0], following[0])
        )
        if is_timed or any(name in vocabulary.DURATION for name in following[0].binds):
            return True
    if len(before) > 2 and sleeps_in(before[1]) and _is_like(before[0], before[2]):
        since = takewhile(lambda it: it is not before[2], flow.before(line))
        return sleeps_in(before[1])[0].seconds == sleep.seconds and not any(checks_among(since))
    claims = list(claims_among(_until_the_next_sleep(following)))
    return any(map(is_about_time, claims)) and not any(awaits_a_change(it, line) for it in claims)


def _is_like(one: Statement, other: Statement) -> bool:
    calls = main_call(one), main_call(other)
    return None not in calls and len({it.at(it.node.func).shape for it in calls if it}) == 1


def _steps_before(sleep: Statement) -> list[Statement]:
    return list(islice(filter(is_step, flow.before(sleep)), 4))


@query(on_cycle=[])
def _steps_after(sleep: Statement) -> list[Statement]:
    reached = takewhile(lambda line: not (in_cleanup(line) and is_step(line)), flow.after(sleep))
    later = (line for line in reached if not in_cleanup(line))
    return [line for line in islice(later, 40) if checks_in(line) or is_step(line) or line.binds]


def _until_the_next_sleep(lines: list[Statement]) -> list[Statement]:
    return list(takewhile(lambda line: not any(it.seconds != 0 for it in sleeps_in(line)), lines))


def _waits_for_nothing(sleep: Sleep) -> bool:
    """It is meant to be cut short, to be timed, or to vary."""
    line = sleep.call.statement
    for context in flow.enclosing_contexts(line):
        if expected_by(context) or last_name(context.node) in _CUT_SHORT:
            return True
        # Such a block times the sleep or holds something; another `async with` may start a peer.
        block = context.statement
        if block.body[-1] is line and (
            is_deadline(context) or (block.body == [line] and not block.is_async)
        ):
            return True
    if any(called_name(call).startswith("random.") for call in calls_in(line)):
        return True
    following = next(flow.after(line), None)
    if following and _shows_it_was_not_reached(following):
        return True
    return any(
        name in _CANCELLATIONS for handler in handlers_around(line) for name in handler.caught
    )


def _shows_it_was_not_reached(line: Statement) -> bool:
    """`pytest.fail()`, or `finished = True` before `assert not finished`."""
    if type(line.node) is cst.Assign and constant(Site(line.node.value, line)) is True:
        denied = (it for it in claims_among(flow.after(line)) if it.relation is Relation.FALSE)
        return any(claim.subject.path in line.binds for claim in denied)
    return any(check.style is Style.FAIL for check in checks_in(line))


def _a_check(sleep: Statement, following: list[Statement]) -> Dependant | None:
    """Of what is there when the sleep ends: asserted at once, or read then and asserted later."""
    at_once = list(
        takewhile(
            lambda it: not (is_stimulus(it) or sleeps_in(it) or waits_by_itself(it)), following
        )
    )
    reads = [line for line in at_once if _takes_a_reading(line)]
    later = (it for read in reads for it in flow.leads_to(read, read.binds) if it not in at_once)
    judging = [
        line for line in (*at_once, *later) if any(_is_a_verdict(it) for it in checks_in(line))
    ]
    claims = list(claims_among(judging))
    awaited = next((claim for claim in claims if awaits_a_change(claim, sleep)), None)
    if (
        awaited is None
        or was_waited_for(claims[0], sleep)
        or _repeats_the_last(claims[0], sleep, awaited)
    ):
        return None
    if any(speaks_of(claim.subject, vocabulary.EXPIRY) for claim in claims):
        return None
    return Dependant(awaited.subject.statement, "this needs the wait to have been long enough")


def _takes_a_reading(line: Statement) -> bool:
    """Not an empty collector, a constant, or something that is put on another object."""
    is_its_own = all(Site(it, line).path in line.binds for it in line.tree.targets)
    looks = line.reads - line.binds or calls_in(line)
    return bool(line.binds and looks) and is_its_own and not (checks_in(line) or line.defines)


def _is_a_verdict(check: Check) -> bool:
    return check.style not in (Style.FAIL, Style.RAISES)


def _repeats_the_last(first: Claim, sleep: Statement, awaited: Claim) -> bool:
    """Assertions that open as those before the sleep ended show that nothing has changed."""
    last = claims_among(islice(flow.before(sleep), 1))
    return awaited.relation is Relation.EQUAL and any(it.shape == first.shape for it in last)


def _ages_something(sleep: Sleep) -> bool:
    """The time that passes is the test's input: it has set an expiry, and started no work."""
    line = sleep.call.statement
    if any(map(starts_something, _unwaited_steps(line))):
        return False
    nearby = (line, *islice(flow.before(line), 12), *_steps_after(line)[:3])
    return line.scope.name in vocabulary.EXPIRY or any(
        speaks_of(Site.of(it), vocabulary.EXPIRY) for it in nearby if not it.defines
    )


def _follows_a_join(sleep: Statement) -> bool:
    """The test has waited for the work itself and set nothing off since, so this is a window."""
    steps = (it for it in _steps_before(sleep) if not checks_in(it) or waits_by_itself(it))
    last = next(steps, None)
    call = main_call(last) if last and waits_by_itself(last) else None
    if call is None:
        return False
    conditions = (value_of(it) for it in arguments(call))
    return last_name(call.node) == "join" or (
        last_name(call.node) in vocabulary.POLLING
        and any(it.function or it.lambda_ for it in conditions)
    )


def _a_cut_off(sleep: Statement, step: Statement) -> Dependant | None:
    """Work is stopped, and then what it got done during the sleep is checked."""
    name = name_of(step)
    if name not in vocabulary.TIDYING or not is_stimulus(step):
        return None
    unwaited = _unwaited_steps(sleep)
    if unwaited and (
        name == "cancel" or starts_something(unwaited[0]) or _watches(step, unwaited[0])
    ):
        verdicts = (it for it in flow.after(step) if any(map(_is_a_verdict, checks_in(it))))
        # A pool's job ends up cancelled wherever it is hit; a task must have got under way.
        claims = (it for it in claims_among(verdicts) if last_name(it.topic.node) not in _ENDED)
        hits_a_task = name == "cancel" and _starts_the_products_task(unwaited[0])
        if hits_a_task or any(awaits_a_change(it, sleep) for it in claims):
            return Dependant(step, "this stops the work wherever it has got to")
    collectors = _collectors(sleep)
    for line in flow.leads_to(step, collectors) if collectors else ():
        is_judged = any(awaits_a_change(claim, sleep) for claim in claims_among([line]))
        if is_judged or (line.keyword == "return" and _result_is_asserted(line.scope)):
            return Dependant(line, "this has only what arrived during the sleep")
    return None


def _starts_the_products_task(line: Statement) -> bool:
    """A coroutine of the test's own is under way after one turn of the loop."""
    works = (spawn.function for call in calls_in(line) if (spawn := spawn_at(call)))
    is_the_tests_own = any(it and it.module is line.module for it in works)
    return vocabulary.TASK_START.end(name_of(line)) and not is_the_tests_own


def _watches(stop: Statement, action: Statement) -> bool:
    """What is stopped had no part in the action, so it was there to notice it."""
    return name_of(stop) == "stop" and is_stimulus(action) and not action.mentions(stop.reads)


def _unwaited_steps(sleep: Statement) -> list[Statement]:
    """Those since the test last waited in any way, latest first."""

    def waits(line: Statement) -> bool:
        return bool(sleeps_in(line)) or (waits_by_itself(line) and not starts_something(line))

    return list(takewhile(lambda line: not waits(line), _steps_before(sleep)))


def _collectors(sleep: Statement) -> frozenset[str]:
    """`seen` of an earlier `subscribe(seen.append)`."""
    lines = (line for line in flow.before(sleep) if ".append" in line.code)
    methods = (it for line in lines for it in Site.of(line).find(cst.Attribute) if it.passed_to)
    return frozenset[str]().union(
        *(it.variables for it in methods if last_name(it.node) == "append")
    )


def _result_is_asserted(function: Scope) -> bool:
    callers = (site.statement for site in references(function))
    return any(checks_in(it) or is_asserted_later(it.binds, it) for it in callers)


def _a_peer(sleep: Sleep, step: Statement) -> Dependant | None:
    """A stimulus that is lost, or refused, unless the other side is ready."""
    line = sleep.call.statement
    if step.keyword in flow.LOOPS or checks_in(step) or not is_step(step) or _is_kept(step):
        return None
    is_a_send = vocabulary.SENDING.start(name_of(step)) or _signals(step)
    if name_of(step) in vocabulary.TIDYING and not is_a_send:
        return _ends_start_up(sleep) if role_of(line.scope) is not Role.TEST else None
    is_unjudged = is_test(line.scope) and not any(checks_among(flow.after(line)))
    if is_unjudged or (line.previous and line.previous.keyword == "del"):
        return None
    before = [it for it in _unwaited_steps(line) if not it.contains(line)]
    started = next(filter(starts_something, before), None)
    if started and (_listens_already(started) or _is_a_waiter(started, step)):
        return None
    # A connection that has been made needs no time, unless messages are then routed by it.
    if started and not _is_like(started, step) and (is_a_send or name_of(started) != "connect"):
        return Dependant(step, "this needs the other side to be ready")
    is_prepared = _prepares_a_listener(before[0], step) if before else _is_gathered(line.scope)
    return (
        Dependant(step, "this is lost unless the listener is ready")
        if is_a_send and is_prepared
        else None
    )


def _listens_already(start: Statement) -> bool:
    """The thread runs a `socketserver`, whose socket has queued clients since it was made."""
    threads = (value_of(it).site for call in calls_in(start) if (it := receiver(call)))
    spawns = (spawn_at(it) for it in threads if it and type(it.node) is cst.Call)
    return any(it and last_name(it.work.node) == "serve_forever" for it in spawns)


def _is_a_waiter(start: Statement, stimulus: Statement) -> bool:
    """The test joins it afterwards. It gets its due in either order, unless it has to subscribe."""
    handles = start.binds.union(
        *(it.variables for call in calls_in(start) if (it := receiver(call)))
    )
    is_joined = any(
        waits_by_itself(line) and line.mentions(handles) for line in _steps_after(stimulus)[:3]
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


def _ends_start_up(sleep: Sleep) -> Dependant | None:
    """A helper or fixture that sets something going, sleeps, and hands over."""
    line, function = sleep.call.statement, sleep.call.scope
    stays_alive = (sleep.seconds or 0) > _LONGEST_START_UP
    if role_of(function) is Role.TEST or function.name in vocabulary.TIDYING or stays_alive:
        return None
    for step in _steps_before(line):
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
