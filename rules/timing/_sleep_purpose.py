"""Why a test sleeps: for a condition, to let nothing happen, or to space things out."""

from collections.abc import Iterable
from enum import Enum, auto
from itertools import takewhile
from typing import Any, NamedTuple

import libcst as cst

from reactlint.api import (
    Claim,
    Relation,
    Role,
    Site,
    Sleep,
    Statement,
    Style,
    argument,
    called_name,
    calls_in,
    checks_in,
    claims_among,
    constant,
    expected_by,
    flow,
    handlers_around,
    in_cleanup,
    in_poll,
    in_test_flow,
    is_deadline,
    is_shared,
    last_name,
    only_logs,
    poll_at,
    reads_the_clock,
    receiver,
    role_of,
    sleeps_in,
    vocabulary,
)

from ._expectations import awaits_a_change, poll_just_before, starts_something, was_just_waited_for

_LONGEST_START_UP = 20
_CUT_SHORT = ("move_on_after", "move_on_at", "suppress", "CancelScope")


class Purpose(Enum):
    CONDITION = auto()
    """It stands in for a condition."""
    SPACING = auto()
    """It sets timestamps apart, or is itself being timed."""
    OTHER = auto()
    """A window in which nothing must happen, a sleep that is cut short, or no visible reason."""


class Anticipation(NamedTuple):
    purpose: Purpose
    dependant: Statement | None = None
    label: str = ""
    waits_out_expiry: bool = False


_NO_WAIT = Anticipation(Purpose.OTHER)


def is_fixed_wait(sleep: Sleep) -> bool:
    """Time that the test flow spends outside any poll."""
    statement = sleep.call.statement
    return sleep.seconds != 0 and not in_poll(statement) and in_test_flow(statement)


def anticipation_of(sleep: Sleep) -> Anticipation:
    statement = sleep.call.statement
    if _waits_for_nothing(sleep):
        return _NO_WAIT
    following = list(takewhile(lambda line: not in_cleanup(line), flow.after(statement)))
    # A later sleep answers for what follows it.
    ahead = list(takewhile(lambda line: not _takes_time(line), following))
    steps, asserted = _split_at_assertions(ahead)
    claims, stimuli = list(claims_among(asserted)), _stimuli(steps)
    if _spaces_timestamps(statement, steps, claims):
        return Anticipation(Purpose.SPACING)
    earlier = list(flow.before(statement))
    if claims and not stimuli:
        first = [*steps, *asserted][0]
        if _does_its_own_waiting(first) or (first.keyword == "with" and poll_just_before(earlier)):
            return _NO_WAIT
        return _before_assertions(statement, earlier, claims)
    if loop := flow.enclosing_loop(statement):
        # At the end of a loop's body, a sleep spaces the rounds.
        earlier, steps = list(filter(loop.contains, earlier)), list(filter(loop.contains, steps))
        if not steps:
            return _NO_WAIT
    is_handing_over = role_of(statement.scope) is not Role.TEST and not (stimuli or loop)
    if steps and not is_handing_over:
        return _before_a_step([*_stimuli(steps), *steps][0], earlier, claims)
    stays_alive = (sleep.seconds or 0) > _LONGEST_START_UP
    is_last = len(ahead) == len(following)
    return _ends_start_up(statement, earlier) if is_last and not stays_alive else _NO_WAIT


def _before_assertions(
    sleep: Statement, earlier: list[Statement], claims: list[Claim]
) -> Anticipation:
    awaited = next((claim for claim in claims if awaits_a_change(claim, earlier)), None)
    if awaited is None or was_just_waited_for(claims[0], earlier):
        return _NO_WAIT
    assertion, loop = awaited.subject.statement, flow.enclosing_loop(sleep)
    if loop and (sleep.previous is None or not loop.contains(assertion)):
        return _NO_WAIT  # It spaces the rounds.
    repeats_itself = any(it.shape == claims[0].shape for it in claims_among(earlier[:1]))
    is_named_so = awaited.relation is Relation.EQUAL and sleep.scope.name in vocabulary.NO_CHANGE
    if (repeats_itself and awaited.relation is Relation.EQUAL) or is_named_so:
        return _NO_WAIT
    expires = _speaks_of(map(Site.of, (sleep, assertion, *earlier[:10])), vocabulary.EXPIRY)
    label = "this needs the wait to have been long enough"
    return Anticipation(Purpose.CONDITION, assertion, label, expires)


def _does_its_own_waiting(step: Statement) -> bool:
    calls = calls_in(step)
    is_receiving = any(
        last_name(it.node) in vocabulary.RECEIVING or argument(it, None, "timeout") for it in calls
    )
    poll = flow.step_of(step)
    is_polling = poll is not None and last_name(poll.node) in vocabulary.POLLING
    return is_polling or (is_receiving and step.awaits and not checks_in(step))


def _speaks_of(sites: Iterable[Site[Any]], words: vocabulary.Words) -> bool:
    return any(name.node.value in words for site in sites for name in site.find(cst.Name))


def _takes_time(statement: Statement) -> bool:
    return any(sleep.seconds != 0 for sleep in sleeps_in(statement))


def _waits_for_nothing(sleep: Sleep) -> bool:
    """It is meant to be cut short, to be timed, or to vary."""
    statement = sleep.call.statement
    for context in flow.enclosing_contexts(statement):
        if expected_by(context) or last_name(context.node) in _CUT_SHORT:
            return True
        if is_deadline(context) and context.statement.body[-1] is statement:
            return True
    is_random = any(called_name(it).startswith("random.") for it in calls_in(statement))
    if _fills_a_plain_with(statement) or is_random:
        return True
    following = next(flow.after(statement), None)
    if following and any(check.style is Style.FAIL for check in checks_in(following)):
        return True
    if following and constant(_assigned_by(following)) is True:
        denied = (it for it in claims_among(flow.after(statement)) if it.relation is Relation.FALSE)
        if any(claim.subject.path in following.binds for claim in denied):
            return True
    caught = (name for handler in handlers_around(statement) for name in handler.caught)
    return any(
        name in ("CancelledError", "Cancelled", "get_cancelled_exc_class") for name in caught
    )


def _assigned_by(statement: Statement) -> Site[Any] | None:
    node = statement.node
    return Site(node.value, statement) if type(node) is cst.Assign else None


def _fills_a_plain_with(sleep: Statement) -> bool:
    """Such a block times the sleep or holds something; `async with` may start a peer."""
    block = sleep.parent
    if block is None or block.keyword != "with" or block.is_async:
        return False
    return block.stop == block.index + 2


def _split_at_assertions(ahead: list[Statement]) -> tuple[list[Statement], list[Statement]]:
    """What runs before the first assertion, and the assertions that come before the next action."""
    steps: list[Statement] = []
    asserted: list[Statement] = []
    for line in ahead:
        styles = {check.style for check in checks_in(line)} - {Style.FAIL}
        if asserted and (Style.RAISES in styles or (not styles and _is_action(line))):
            break
        if styles:
            asserted.append(line)
        elif not asserted and (calls_in(line) or _is_action(line)) and not _only_reports(line):
            steps.append(line)
    return steps, asserted


def _is_action(statement: Statement) -> bool:
    is_step = flow.step_of(statement) is not None and not _only_reports(statement)
    return is_step or statement.keyword in ("with", "while") or statement.awaits


def _only_reports(statement: Statement) -> bool:
    step = flow.step_of(statement)
    return step is not None and (only_logs(step) or called_name(step) == "gc.collect")


def _stimuli(steps: list[Statement]) -> list[Statement]:
    """Steps that are taken for their effect, not for a result."""
    return [
        line
        for line in steps
        if (flow.step_of(line) and not sleeps_in(line))
        or _only_awaits(line)
        or any(
            last_name(call.node) in vocabulary.SENDING
            for call in calls_in(line)[:1]
            if receiver(call)
        )
        or poll_at(line)
    ]


def _only_awaits(statement: Statement) -> bool:
    return type(statement.node) is cst.Expr and type(statement.node.value) is cst.Await


def _spaces_timestamps(sleep: Statement, steps: list[Statement], claims: list[Claim]) -> bool:
    inexact = (Relation.UNEQUAL, Relation.ABOUT)
    ordered = [it for it in claims if it.relation.direction or it.relation in inexact]
    if any(_speaks_of(claim.sides, vocabulary.TIMESTAMP) for claim in ordered):
        return True
    if steps and any(name in vocabulary.DURATION for name in steps[0].binds):
        return True  # The sleep itself is being timed.
    neighbours = (sleep.previous, *steps[:1])
    return bool(steps) and all(it and any(map(reads_the_clock, calls_in(it))) for it in neighbours)


def _before_a_step(step: Statement, earlier: list[Statement], claims: list[Claim]) -> Anticipation:
    since_last_wait = list(takewhile(lambda line: not sleeps_in(line), earlier))
    started = next(filter(starts_something, since_last_wait[:4]), None)
    names = [last_name(call.node) for call in calls_in(step)]
    if (
        step.keyword in flow.LOOPS
        or _waits_by_itself(step, names)
        or (poll_just_before(earlier) and "cancel" not in names)
    ):
        return _NO_WAIT
    repeats = earlier and names[:1] == [last_name(it.node) for it in calls_in(earlier[0])][:1]
    if repeats or (earlier and earlier[0].keyword == "del"):
        return _NO_WAIT
    if "cancel" in names and since_last_wait:
        return Anticipation(Purpose.CONDITION, step, "cancels whatever has been reached by then")
    if names and names[0] in vocabulary.TIDYING and all(it.says_nothing_is_there for it in claims):
        return _NO_WAIT
    if started:
        return Anticipation(Purpose.CONDITION, step, "this needs the other side to be ready")
    return _NO_WAIT


def _waits_by_itself(step: Statement, names: list[str]) -> bool:
    if _only_awaits(step) and not names:
        return True
    return bool(names) and names[0] in vocabulary.JOINING


def _ends_start_up(sleep: Statement, earlier: list[Statement]) -> Anticipation:
    """A helper or fixture that sets something going, sleeps, and hands over."""
    scope = sleep.scope
    if role_of(scope) is Role.TEST or scope.name in vocabulary.TIDYING:
        return _NO_WAIT
    # In a fake or a nested function, a sleep after a plain step may be simulated work.
    acts = [line for line in earlier if calls_in(line) and not _only_reports(line)]
    for line in acts[:4]:
        if starts_something(line) or (
            is_shared(scope) and line is sleep.previous and _is_command(line)
        ):
            return Anticipation(Purpose.CONDITION, line, "this may take longer")
    return _NO_WAIT


def _is_command(statement: Statement) -> bool:
    step = flow.step_of(statement)
    name = last_name(step.node) if step else ""
    return bool(name) and name not in ("append", "add", "set") and name not in vocabulary.TIDYING
