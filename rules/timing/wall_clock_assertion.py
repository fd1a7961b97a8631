import os
from collections.abc import Iterator
from itertools import takewhile
from typing import Any, NamedTuple

import libcst as cst

from reactlint.api import (
    Claim,
    Fault,
    Relation,
    Scope,
    Site,
    Statement,
    argument,
    binders_of,
    calls_in,
    claims_among,
    clocks,
    constant,
    expected_errors,
    flow,
    in_poll,
    last_name,
    limits,
    marks_of,
    receiver,
    rule,
    screens,
    sleeps_in,
    value_of,
    vocabulary,
)

from ._changes import speaks_of
from ._screens import assertions_beside

_TRANSPARENT = ("total_seconds", "round", "int", "float", "abs")
_COMPARISONS = ("<", ">", "approx", "Less", "Greater", "Almost")
_CLOCKS = ("time", "monotonic", "perf_counter", "current_time", "now", "default_timer")
_TIMERS = screens.words_from(lambda module: screens.helpers_mentioning(module, _CLOCKS))
_UNITS = {"days": 86400, "hours": 3600, "minutes": 60, "seconds": 1, "milliseconds": 0.001}


@rule(
    "RL204",
    "warning",
    on=(cst.Assert, cst.Expr),
    screen=assertions_beside(screens.CLOCK_READS | _TIMERS).holding(*_COMPARISONS),
)
def wall_clock_assertion(site: Site[Any]) -> Iterator[Fault]:
    """An upper bound on real elapsed time.

    A busy machine breaks any such bound while the code is right.

    ## Flagged
    ```python
    async def test_drums_spin_together(laundry):
        began = time.monotonic()
        await asyncio.gather(laundry.wash(), laundry.wash())
        assert time.monotonic() - began < 0.1
    ```

    ## Instead
    ```python
    async def test_drums_spin_together(laundry):
        await asyncio.gather(laundry.wash(), laundry.wash())
        assert laundry.most_drums_at_once == 2
    ```

    ## Left alone
    Lower bounds, fake clocks, tests marked `serial`, `timing` or `xdist_group`, and a file or class
    of benchmarks. Hang guards: a poll's, and a bound of a second or more that leaves a second, or
    half of itself, to spare. Where it times an async timeout that the test sets or expects, it must
    leave two.
    """
    statement = site.statement
    bounds = [it for it in map(_bound_of, claims_among([statement])) if it]
    if not any(_is_tight(it, statement) for it in bounds if it.is_upper) or in_poll(statement):
        return
    if not clocks.has_fake_clock(site.scope) and not _is_set_apart(site.scope):
        yield Fault(
            site,
            "this upper bound on real time fails on a slow machine",
            "assert on what happened, such as an order or an overlap, or use a fake clock",
        )


def _is_set_apart(test: Scope) -> bool:
    """It is marked to run alone, or stands among benchmarks, whose subject is the time."""
    marks = [name for mark in marks_of(test) for name in mark.names]
    classes = (it.name for it in test.outward() if it.is_class)
    groups = (*marks, *classes, os.path.basename(test.module.path))
    return any(it in vocabulary.ONE_AT_A_TIME for it in marks) or any(
        it in vocabulary.BENCHMARK for it in groups
    )


class _Bound(NamedTuple):
    start: Site[Any]
    end: Site[Any]
    is_upper: bool
    seconds: float | None


def _is_tight(upper: _Bound, statement: Statement) -> bool:
    """A bound with room to spare is a hang guard. A timeout on a busy loop may fire very late."""
    if upper.seconds is None:
        # A configured timeout of unknown length is a deadline like any other.
        sides = (side for claim in claims_among([statement]) for side in claim.sides)
        return not any(speaks_of(side, vocabulary.DEADLINE) for side in sides)
    nearby = filter(None, (statement.previous, statement, statement.next))
    bounds = filter(None, map(_bound_of, claims_among(nearby)))
    floor = max(
        (it.seconds or 0 for it in bounds if not it.is_upper and it.start == upper.start), default=0
    )
    span = list(
        takewhile(
            lambda line: line.index <= upper.end.statement.index, flow.after(upper.start.statement)
        )
    )
    slept = sum(it.seconds or 0 for line in span for it in sleeps_in(line))
    room = upper.seconds - max(floor, slept)
    if any(line.awaits for line in span) and _times_a_timeout(span, upper.seconds):
        return room < 2
    return upper.seconds < 1 or room < min(1, upper.seconds / 2)


def _times_a_timeout(span: list[Statement], bound: float) -> bool:
    """It is expected to expire, or the bound is the very timeout that the test has set."""
    calls = (it for line in flow.before(span[-1]) for it in calls_in(line))
    limits_set = (
        call.at(arg.value)
        for call in calls
        for arg in call.node.args
        if last_name(arg.keyword) in vocabulary.DEADLINE
    )
    return any(map(expected_errors, span)) or bound in map(constant, limits_set)


def _bound_of(claim: Claim) -> _Bound | None:
    is_approximate = claim.relation is Relation.ABOUT
    sign = claim.relation.direction or int(is_approximate)
    if claim.other is None or not sign:
        return None
    terms = [*_terms(claim.subject, sign, 1), *_terms(claim.other, -sign, 1)]
    # A callback's reading is the later one, wherever the callback is defined.
    readings = sorted(
        (it for it in terms if clocks.reads_the_clock(it[0])),
        key=lambda it: (it[0].scope.parent is claim.subject.scope, it[0].statement.start),
    )
    amounts = [
        (_amount(site), weight) for site, weight in terms if not clocks.reads_the_clock(site)
    ]
    if len(readings) != 2 or readings[0][1] != -readings[1][1] or all(it == 0 for it, _ in amounts):
        return None
    (start, _), (end, weight) = readings
    if start == end:
        return None  # Two items of one list: which is the later is out of sight.
    if is_approximate:
        return _Bound(start, end, True, _tolerance(claim))
    per_second = weight * (1e9 if last_name(end.node).endswith("_ns") else 1)
    known = [amount * factor for amount, factor in amounts if amount is not None]
    return _Bound(
        start, end, weight > 0, -sum(known) / per_second if len(known) == len(amounts) else None
    )


def _tolerance(claim: Claim) -> float | None:
    calls = [
        *(side for side in claim.sides if type(side.node) is cst.Call),
        *calls_in(claim.subject.statement)[:1],
    ]
    given = (argument(call, None, "abs", "delta") for call in calls)
    return next((_amount(it) for it in given if it), None)


def _amount(site: Site[Any]) -> float | None:
    """A number, or a `timedelta` in seconds."""
    if type(site.node) is cst.Call and last_name(site.node) in ("timedelta", "duration"):
        parts = [
            (_amount(site.at(it.value)), _UNITS.get(last_name(it.keyword))) for it in site.node.args
        ]
        known = [amount * unit for amount, unit in parts if amount is not None and unit]
        return sum(known) if len(known) == len(parts) else None
    number = constant(site)
    return number if isinstance(number, int | float) else None


def _terms(site: Site[Any], weight: float, depth: int) -> Iterator[tuple[Site[Any], float]]:
    """The parts of a sum, with their weights, through variables, helpers and tuples."""
    # What the test has put on another object is that object's to change.
    is_lent = "." in site.path.removeprefix("self.") and binders_of(site.scope, site.path)
    made = (None if is_lent else value_of(site).site) or site
    match made.node if _amount(made) is None and not limits.ELAPSED.is_passed_by(depth) else None:
        case cst.BinaryOperation(left, cst.Add() | cst.Subtract() as operator, right):
            yield from _terms(made.at(left), weight, depth + 1)
            yield from _terms(
                made.at(right), weight if type(operator) is cst.Add else -weight, depth + 1
            )
        case cst.BinaryOperation(left, cst.Multiply() | cst.Divide() as operator, right) if (
            factor := _amount(made.at(right))
        ):
            scaled = weight * factor if type(operator) is cst.Multiply else weight / factor
            yield from _terms(made.at(left), scaled, depth + 1)
        case cst.Call() if last_name(made.node) in _TRANSPARENT:
            yield from _terms(receiver(made) or argument(made, 0) or site, weight, depth + 1)
        case _:
            yield made, weight
