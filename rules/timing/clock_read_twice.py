from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import libcst as cst

from reactlint.api import (
    Claim,
    Fault,
    Relation,
    Site,
    called_name,
    checks_in,
    claims_among,
    clocks,
    flow,
    in_poll,
    last_name,
    rule,
    screens,
    sleeps_in,
    value_of,
    vocabulary,
    words,
)

from ._screens import assertions_beside
from ._steps import waits_by_itself

_STRICT = (Relation.LESS, Relation.GREATER)
_FINE_CLOCKS = ("perf_counter", "perf_counter_ns", "default_timer")
_TODAY = ("datetime.date.today", "datetime.datetime.today")
_TRUNCATING = ("date", "strftime", "day", "hour", "minute", "weekday")
_MOST_STEPS_IN_A_TICK = 2
_ADVICE = "inject a clock, or freeze it with time-machine or freezegun"


@rule(
    "RL207",
    "warning",
    on=(cst.Assert, cst.Expr),
    screen=assertions_beside(screens.CLOCK_READS | words("today")),
    default=False,
    yields_to=("RL204",),
)
def clock_read_twice(site: Site[Any]) -> Iterator[Fault]:
    """A comparison of two reads of the real clock that may be equal, or may differ.

    Two reads with no sleep between them can fall on the same tick, which lasts 16 ms on Windows.
    Two that are cut to a day or a second can fall on both sides of midnight, or of a second's end.
    Most maintainers accept those odds, so this rule is off by default.

    ## Flagged
    ```python
    def test_entry_is_stamped(ledger):
        entry = ledger.add("tea")
        assert entry.stamp == int(time.time())
    ```

    ## Instead
    ```python
    def test_entry_is_stamped(ledger):
        before = int(time.time())
        entry = ledger.add("tea")
        assert before <= entry.stamp <= time.time()
    ```

    ## Left alone
    Frozen clocks, `<=`, tolerances, and an order with a sleep, a wait or several awaits in between.
    """
    for claim in claims_among([site.statement]):
        if claim.relation in _STRICT and _may_be_one_tick(claim):
            message, advice = "these two reads of the clock may be equal", f"use `<=`; or {_ADVICE}"
        elif claim.relation is Relation.EQUAL and sum(map(_is_truncated_read, claim.sides)) == 1:
            if any(side.is_literal for side in claim.sides) or _is_given_to_the_code(claim):
                continue
            message, advice = "the clock may have moved on between its two reads", _ADVICE
        else:
            continue
        if not clocks.has_fake_clock(site.scope) and not in_poll(site.statement):
            yield Fault(site, message, advice)
            return


def _written_as(side: Site[Any]) -> Site[Any]:
    made = value_of(side).site if type(side.node) is cst.Name else None
    return made if made and made.scope is side.scope else side


def _may_be_one_tick(claim: Claim) -> bool:
    sides = [_written_as(side) for side in claim.sides]
    reads = [
        it for it in sides if clocks.reads_the_clock(it) and last_name(it.node) not in _FINE_CLOCKS
    ]
    others = [side for side in sides if side not in reads]
    if not reads or not all(vocabulary.JUST_NOW.start(last_name(it.node)) for it in others):
        return False
    end = claim.subject.statement
    first = min((it.statement for it in reads), key=lambda line: line.index)
    # A stamp that is only compared with a later read was taken somewhere earlier in the test.
    between = list(
        flow.before(end)
        if first is end
        else takewhile(lambda it: it is not first, flow.before(end))
    )
    is_brief = sum(line.awaits for line in between) <= _MOST_STEPS_IN_A_TICK
    return is_brief and not any(sleeps_in(line) or waits_by_itself(line) for line in between)


def _is_truncated_read(side: Site[Any]) -> bool:
    made = _written_as(side)
    if called_name(made) in _TODAY:
        return True
    match made.node:
        case cst.Call(cst.Name("int"), [cst.Arg(inner)]):
            return clocks.reads_the_clock(made.at(inner))
        case cst.Call(cst.Name("str"), [cst.Arg(inner)]) | cst.Call(
            cst.Attribute(inner, cst.Name("isoformat"))
        ):
            return _is_truncated_read(made.at(inner))
        case cst.Call(cst.Attribute(inner, cst.Name(part))) | cst.Attribute(inner, cst.Name(part)):
            return part in _TRUNCATING and (
                clocks.reads_the_clock(made.at(inner)) or _is_truncated_read(made.at(inner))
            )
    return False


def _is_given_to_the_code(claim: Claim) -> bool:
    """A read that is stored and then passed in is the only read."""
    stored = {
        side.path
        for side in claim.sides
        if type(side.node) is cst.Name and _is_truncated_read(side)
    }
    if all(not stored.isdisjoint(side.variables) for side in claim.sides):
        return True
    earlier = flow.before(claim.subject.statement)
    return any(not stored.isdisjoint(line.reads) and not checks_in(line) for line in earlier)
