from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import libcst as cst

from reactlint.api import (
    Claim,
    Effect,
    Fault,
    Relation,
    Site,
    Statement,
    called_name,
    claims_among,
    clocks,
    effects,
    flow,
    in_poll,
    is_test,
    last_name,
    rule,
    screens,
    vocabulary,
    words,
)

from ._screens import assertions_beside

_STRICT = (Relation.LESS, Relation.GREATER)
_FINE_CLOCKS = ("perf_counter", "perf_counter_ns", "default_timer")
_TODAY = ("datetime.date.today", "datetime.datetime.today")
_TRUNCATING = ("date", "strftime", "day", "hour", "minute", "weekday")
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
    """Checks for a comparison of two reads of the real clock that depends on when the clock ticks.

    ## Why is this bad?
    Two reads with no sleep between them can fall on the same tick, which lasts 16 ms on Windows, so
    `<` fails. Two reads that are rounded to a day or a second can fall on either side of a boundary
    such as midnight, so `==` fails.

    Such failures are rare and most maintainers accept them, so this rule is off by default.

    ## Example
    ```python
    def test_entry_is_stamped(ledger):
        entry = ledger.add("tea")
        assert entry.stamp == int(time.time())
    ```

    ## Use instead
    ```python
    def test_entry_is_stamped(ledger):
        before = int(time.time())
        entry = ledger.add("tea")
        assert before <= entry.stamp <= time.time()
    ```

    ## What is not reported
    - A comparison that allows equal reads, such as `before <= entry.stamp`, or has a tolerance.
    - A comparison of two reads with a sleep or a wait between them.
    - One read that the test passes to the code, as in `day = date.today()` and `diary.add(day)`.
    - A frozen or patched clock.
    """
    for claim in claims_among([site.statement]):
        if _may_compare_equal_reads(claim):
            message, advice = (
                "these two reads of the clock may be equal",
                f"use `<=`, or else {_ADVICE}",
            )
        elif _compares_with_a_truncated_read(claim):
            message, advice = "the clock may have moved on between its two reads", _ADVICE
        else:
            continue
        if not clocks.has_fake_clock(site.scope) and not in_poll(site.statement):
            yield Fault(site, message, advice)
            return


def _may_compare_equal_reads(claim: Claim) -> bool:
    """Return True for a strict order of two times that can fall on the same tick of the clock."""
    if claim.relation not in _STRICT:
        return False
    sides = list(map(flow.source_of, claim.sides))
    reads = list(filter(_reads_a_coarse_clock, sides))
    if not reads or not all(side in reads or _is_a_fresh_stamp(side) for side in sides):
        return False
    if len(reads) == 1 and not is_test(claim.subject.scope):
        return False  # A helper cannot see how long ago its caller got the stamp.
    # A stamp that is compared with a read in the assertion was taken anywhere before it.
    first = min((read.statement for read in reads), key=lambda statement: statement.index)
    earlier = flow.before(claim.subject.statement)
    between = list(takewhile(lambda statement: statement is not first, earlier))
    return not _takes_time(between)


def _reads_a_coarse_clock(site: Site[Any]) -> bool:
    return clocks.reads_the_clock(site) and last_name(site.node) not in _FINE_CLOCKS


def _is_a_fresh_stamp(site: Site[Any]) -> bool:
    """Return True for an attribute or a key that is named like `created` or `timestamp`."""
    return any(map(vocabulary.JUST_NOW.start, flow.names_in(flow.access_path(site))[-1:]))


def _takes_time(statements: list[Statement]) -> bool:
    return any({Effect.SLEEP, Effect.WAIT} & effects.effects_of(step) for step in statements)


def _compares_with_a_truncated_read(claim: Claim) -> bool:
    """Return True if a value of the code must equal the current day or second."""
    reads = list(filter(_is_a_truncated_read, claim.sides))
    if claim.relation is not Relation.EQUAL or len(reads) != 1:
        return False
    return not any(side.is_literal for side in claim.sides) and not _is_passed_in(reads[0], claim)


def _is_a_truncated_read(side: Site[Any]) -> bool:
    source = flow.source_of(side)
    if called_name(source) in _TODAY:
        return True
    match source.node:
        case cst.Call(cst.Name("int"), [cst.Arg(inner)]):
            return clocks.reads_the_clock(source.at(inner))
        case cst.Call(cst.Name("str"), [cst.Arg(inner)]) | cst.Call(
            cst.Attribute(inner, cst.Name("isoformat"))
        ):
            return _is_a_truncated_read(source.at(inner))
        case cst.Call(cst.Attribute(inner, cst.Name(part))) | cst.Attribute(inner, cst.Name(part)):
            whole = source.at(inner)
            is_a_time = clocks.reads_the_clock(whole) or _is_a_truncated_read(whole)
            return part in _TRUNCATING and is_a_time
    return False


def _is_passed_in(read: Site[Any], claim: Claim) -> bool:
    """Return True if the test stores a read and gives it to the code, so it is the only read."""
    if type(read.node) is not cst.Name:
        return False
    if all(read.path in side.variables for side in claim.sides):
        return True
    uses = (step for step in flow.before(read.statement) if read.path in step.reads)
    return any(Effect.CHECK not in effects.effects_of(use) for use in uses)
