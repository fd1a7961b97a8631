"""Why a test sleeps: for a condition, to space things out, or for neither."""

from itertools import islice, takewhile

import libcst as cst

from reactlint.api import (
    Claim,
    Kind,
    Relation,
    Site,
    Sleep,
    Statement,
    Style,
    arguments,
    called_name,
    callee_of,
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
    is_deadline,
    last_name,
    poll_at,
    sleeps_in,
    value_of,
    vocabulary,
)

from ._changes import awaits_a_change, is_about_time, speaks_of, was_waited_for
from ._cut_offs import a_cut_off
from ._peers import a_peer, ends_start_up
from ._steps import (
    Dependant,
    is_a_verdict,
    is_like,
    is_step,
    is_stimulus,
    main_call,
    starts_something,
    steps_after,
    steps_before,
    unwaited_steps,
    waits_by_itself,
)

_CUT_SHORT = ("move_on_after", "move_on_at", "suppress", "CancelScope")
# These wait for their tasks on the way out.
_TASK_GROUPS = ("create_task_group", "open_nursery", "TaskGroup")
# No more than the resolution of a loop's timers.
_ONE_TURN = 0.001
_CANCELLATIONS = ("CancelledError", "Cancelled", "get_cancelled_exc_class")


def dependant_of(sleep: Sleep) -> Dependant | None:
    line = sleep.call.statement
    if _waits_for_nothing(sleep) or spaces_things_out(sleep) or _ages_something(sleep):
        return None
    if _follows_a_join(line):
        return None
    following = steps_after(line)
    if not following:
        return ends_start_up(sleep)
    if sleeps_in(following[0]) or waits_by_itself(following[0]):
        return None
    is_expected = any(map(expected_by, flow.with_items(following[0])))
    stopper = following[1] if is_expected and following[1:] else following[0]
    action = next((it for it in following if is_step(it) or checks_in(it)), following[0])
    return _a_check(line, following) or a_cut_off(line, stopper) or a_peer(sleep, action)


def spaces_things_out(sleep: Sleep) -> bool:
    """It sets timestamps or the steps of a series apart, or is itself being timed."""
    line = sleep.call.statement
    before, following = steps_before(line), steps_after(line)
    loop = flow.enclosing_loop(line)
    if loop and (line.previous is None or not following or not loop.contains(following[0])):
        return True
    if before and following and not checks_in(following[0]):
        step = following[1] if following[0].keyword == "for" and following[1:] else following[0]
        if is_like(before[0], step) and (is_stimulus(step) or _makes_an_object(step)):
            return True
        is_timed = all(
            any(map(clocks.reads_the_clock, calls_in(it))) for it in (before[0], following[0])
        )
        if is_timed or any(name in vocabulary.DURATION for name in following[0].binds):
            return True
    if _sets_a_reading_apart(line):
        return True
    if len(before) > 2 and sleeps_in(before[1]) and is_like(before[0], before[2]):
        since = takewhile(lambda it: it is not before[2], flow.before(line))
        return sleeps_in(before[1])[0].seconds == sleep.seconds and not any(checks_among(since))
    claims = list(claims_among(_until_the_next_sleep(following)))
    return any(map(is_about_time, claims)) and not any(awaits_a_change(it, line) for it in claims)


def _makes_an_object(line: Statement) -> bool:
    call = main_call(line)
    return call is not None and callee_of(call).kind is Kind.CLASS


def _sets_a_reading_apart(sleep: Statement) -> bool:
    """`first_time = stamp()`, the sleep, and later an order of that and another timestamp."""
    last = sleep.previous
    if last is None or not any(it in vocabulary.TIMESTAMP for it in last.binds):
        return False
    compared = (it.sides for it in claims_among(flow.leads_to(sleep, last.binds)) if it.other)
    return any(
        all(speaks_of(it, vocabulary.TIMESTAMP) for it in sides)
        for sides in compared
        if any(it.path in last.binds for it in sides)
    )


def _until_the_next_sleep(lines: list[Statement]) -> list[Statement]:
    return list(takewhile(lambda line: not any(it.seconds != 0 for it in sleeps_in(line)), lines))


def _waits_for_nothing(sleep: Sleep) -> bool:
    """It only yields to the loop, or is meant to be cut short, to be timed, or to vary."""
    line = sleep.call.statement
    if not sleep.blocks_the_thread and 0 < (sleep.seconds or 0) <= _ONE_TURN:
        return True
    for context in flow.enclosing_contexts(line):
        if expected_by(context) or last_name(context.node) in _CUT_SHORT:
            return True
        # Such a block times the sleep or holds something; another `async with` may start a peer.
        block = context.statement
        may_start = block.is_async or last_name(context.node) == "subscribe"
        if block.body[-1] is line and (
            is_deadline(context)
            or last_name(context.node) in _TASK_GROUPS
            or (block.body == [line] and not may_start)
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
    # After a window has been judged, what is bound for later belongs to the test's next stage.
    is_a_window = any(claims_among(at_once)) and not confirms_something(at_once)
    reads = [line for line in at_once if _takes_a_reading(line) and not is_a_window]
    uses = (takewhile(_does_not_poll, flow.leads_to(it, it.binds)) for it in reads)
    later = (it for lines in uses for it in lines if it not in at_once)
    judging = [
        line for line in (*at_once, *later) if any(is_a_verdict(it) for it in checks_in(line))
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


def _does_not_poll(line: Statement) -> bool:
    """A poll reads anew, so what it is given is a handle, and no reading."""
    return not any(poll_at(it) and waits_by_itself(it) for it in line.ancestors())


def _takes_a_reading(line: Statement) -> bool:
    """Not an empty collector, a constant, or something that is put on another object."""
    is_its_own = all(Site(it, line).path in line.binds for it in line.tree.targets)
    looks = line.reads - line.binds or calls_in(line)
    return bool(line.binds and looks) and is_its_own and not (checks_in(line) or line.defines)


def _repeats_the_last(first: Claim, sleep: Statement, awaited: Claim) -> bool:
    """Assertions that open as those before the sleep ended show that nothing has changed."""
    last = claims_among(islice(flow.before(sleep), 1))
    return awaited.relation is Relation.EQUAL and any(it.shape == first.shape for it in last)


def _ages_something(sleep: Sleep) -> bool:
    """The time that passes is the test's input: it has set an expiry, and started no work."""
    line = sleep.call.statement
    if any(map(starts_something, unwaited_steps(line))):
        return False
    if _asks_again_after_a_refusal(line):
        return True
    nearby = (line, *islice(flow.before(line), 12), *steps_after(line)[:3])
    return line.scope.name in vocabulary.EXPIRY or any(
        speaks_of(Site.of(it), vocabulary.EXPIRY) for it in nearby if not it.defines
    )


def _asks_again_after_a_refusal(sleep: Statement) -> bool:
    """As of a rate limit: the request that the test has just judged, with nothing done since."""
    asked = [it.subject.without_await for it in claims_among(steps_after(sleep)[:1])]
    if not any(last_name(it.node) in vocabulary.REQUESTING for it in asked if it.find(cst.Call)):
        return False
    earlier = list(flow.before(sleep))
    judged = claims_among(takewhile(lambda line: checks_in(line) or not is_step(line), earlier))
    shapes = {it.shape for it in asked}
    is_repeated = any(it.subject.without_await.shape in shapes for it in judged)
    return is_repeated and not any(map(starts_something, earlier))


def _follows_a_join(sleep: Statement) -> bool:
    """The test has waited for the work itself and set nothing off since, so this is a window."""
    steps = (it for it in steps_before(sleep) if not checks_in(it) or waits_by_itself(it))
    last = next(steps, None)
    call = main_call(last) if last and waits_by_itself(last) else None
    if call is None:
        return False
    name, given = last_name(call.node), (value_of(it) for it in arguments(call))
    is_a_wait = name in vocabulary.POLLING or name in vocabulary.WAITING
    return name == "join" or (is_a_wait and any(it.function or it.lambda_ for it in given))
