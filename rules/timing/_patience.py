"""How long a retry may wait before a timer could decide its verdict."""

import math
from itertools import islice

import libcst as cst

from reactlint.api import (
    Claim,
    Relation,
    Site,
    Sleep,
    Statement,
    argument,
    binders_of,
    calls_in,
    claims_among,
    clocks,
    constant,
    flow,
    last_name,
    sleeps_in,
    vocabulary,
    wait_helper_at,
)

from ._steps import is_step, name_of
from ._timer_names import Timer, names_a_timer
from ._timers import timers_of

# Below a second, which is what a product that ignores a timer of the test often falls back to.
_SHORTEST_USEFUL = 0.5


def patience_of(sleep: Sleep, retried: list[Statement]) -> float:
    """The longest timeout that a retry may have; 0 if it cannot have a useful one.

    A timer that the sleep outlasts is under test, so the retry allows it little more. A later one
    could do the work of a broken product, so the retry must give up well before it.
    """
    start, timers = sleep.call.statement, timers_of(sleep)
    tested = [it for it in timers if it.is_tested]
    if _measures_time(sleep) or (not tested and _speaks_of_a_timer(start, retried)):
        return 0
    first = min((it.seconds for it in timers if not it.is_tested), default=math.inf)
    is_cut_short = _follows_an_interruption(start)
    if sleep.seconds is None:
        return 0 if is_cut_short or math.isfinite(first) else math.inf
    if not all(_is_over(it, sleep.seconds) for it in tested) and _samples_a_moment(start):
        return 0
    least, most = max(_SHORTEST_USEFUL, 2 * sleep.seconds), math.inf
    if math.isfinite(first):
        others = sum(map(_seconds_spent, start.scope.statements)) - sleep.seconds
        most = _rounded_down(max(0, first - others) * 2 / 3)
    if most < least:
        return 0
    return least if tested else min(most, math.ceil(least)) if is_cut_short else most


def _rounded_down(seconds: float) -> float:
    return math.floor(seconds) or math.floor(seconds * 10) / 10


def _speaks_of_a_timer(start: Statement, retried: list[Statement]) -> bool:
    names = [it.value for line in (start, *retried) for it in line.tree.find(cst.Name)]
    return any(map(names_a_timer, (start.scope.name, *names)))


def _measures_time(sleep: Sleep) -> bool:
    calls = (it for line in sleep.call.scope.statements for it in calls_in(line))
    return any(clocks.reads_the_clock(it) and not _stamps_a_record(it) for it in calls)


def _stamps_a_record(call: Site[cst.Call]) -> bool:
    """As in `Row(at=now())`."""
    outer = call.parent.node if call.parent else None
    is_a_field = isinstance(outer, cst.Element | cst.DictElement) or getattr(outer, "keyword", None)
    return bool(is_a_field) and any(type(it.node) is cst.Arg for it in call.ancestors())


def _follows_an_interruption(sleep: Statement) -> bool:
    """Work that the product fails to stop may end by itself, and nothing shows when."""
    steps = islice(filter(is_step, flow.before(sleep)), 1)
    return any(name_of(it) in vocabulary.INTERRUPTING for it in steps)


def _is_over(timer: Timer, slept: float) -> bool:
    """A sleep that only just outlasts it is aimed between this and what comes next."""
    return timer.fires_once and 2 * timer.seconds <= slept


def _samples_a_moment(sleep: Statement) -> bool:
    """What follows may be false after one more tick, or is itself timed from here."""
    later = list(flow.after(sleep))
    if flow.enclosing_loop(sleep) or any(map(sleeps_in, later)):
        return True
    return not all(
        _survives_a_tick(it) or _was_taken_before(it, sleep) for it in claims_among(later)
    )


def _was_taken_before(claim: Claim, sleep: Statement) -> bool:
    """It is about a number that the test took before the sleep, which no callback can set."""
    variables = [it for it in claim.sides if not isinstance(constant(it), int | float)]
    if len(variables) != 1 or claim.other is None or type(variables[0].node) is not cst.Name:
        return False
    uses = sleep.scope.mentioning(name := variables[0].path)
    binders = binders_of(sleep.scope, name)
    is_private = all(it.scope is sleep.scope and it.keyword != "global" for it in uses)
    return is_private and bool(binders) and all(it.index < sleep.index for it in binders)


def _survives_a_tick(claim: Claim) -> bool:
    """A presence, a lower bound, or how something ended; no count, content, absence or phase."""
    if claim.relation is Relation.EQUAL:
        names = [last_name(it.node) or str(constant(it)) for it in claim.sides]
        is_a_count = any(name in vocabulary.COUNT for name in names)
        return not is_a_count and any(name in vocabulary.ENDING for name in names)
    if claim.relation is Relation.TRUE:
        method = claim.subject.method_call
        is_a_phase = last_name(claim.subject.node) in vocabulary.LIVENESS
        return not (is_a_phase or (method and last_name(method.node) in vocabulary.ONCE))
    direction = claim.relation.direction * (-1 if claim.subject.is_literal else 1)
    return direction < 0 or claim.relation in (Relation.SOME, Relation.IN, Relation.UNEQUAL)


def _seconds_spent(line: Statement) -> float:
    """In its sleeps, and in the holds that have replaced others."""
    holds = (argument(it, None, "hold") for it in calls_in(line) if wait_helper_at(it))
    lengths = [*(it.seconds for it in sleeps_in(line)), *(constant(it) for it in holds if it)]
    is_known = not flow.enclosing_loop(line)
    return sum(it if is_known and isinstance(it, int | float) else math.inf for it in lengths)
