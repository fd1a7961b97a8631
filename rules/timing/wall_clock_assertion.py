from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    NOT_CONSTANT,
    Claim,
    Fault,
    Module,
    Relation,
    Screen,
    Site,
    Statement,
    argument,
    claims_among,
    constant,
    has_fake_clock,
    in_poll,
    last_name,
    marks_of,
    reads_the_clock,
    receiver,
    rule,
    screens,
    value_of,
    vocabulary,
)

_TRANSPARENT = ("total_seconds", "round", "int", "float", "abs")
_COMPARISONS = ("<", ">", "approx", "Less", "Greater", "Almost")
_MAX_DEPTH = 8


def _assertions_near_a_clock(module: Module) -> Iterator[Statement]:
    for header in dict.fromkeys(screens.CLOCK_READS.blocks("def").pick(module)):
        lines = module.statements[header.index : header.stop]
        yield from (line for line in lines if "assert" in line.code)


@rule(
    "RL204",
    "warning",
    on=(cst.Assert, cst.Expr),
    screen=Screen(_assertions_near_a_clock).holding(*_COMPARISONS),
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
    Lower bounds, a poll's deadline guard, fake clocks, and tests that are marked serial or with
    `xdist_group`.
    """
    statement = site.statement
    for claim in claims_among([statement]):
        if not _bounds_elapsed_time(claim) or in_poll(statement):
            continue
        marks = (name for mark in marks_of(site.scope) for name in mark.names)
        if not has_fake_clock(site.scope) and not any(
            it in vocabulary.ONE_AT_A_TIME for it in marks
        ):
            yield Fault(
                site,
                "this upper bound on real time fails on a slow machine",
                "assert on what happened, such as an order or an overlap, or use a fake clock",
            )
            return


def _bounds_elapsed_time(claim: Claim) -> bool:
    is_approximate = claim.relation is Relation.ABOUT
    sign = claim.relation.direction or int(is_approximate)
    if claim.other is None or not sign:
        return False
    terms = [*_terms(claim.subject, sign, _MAX_DEPTH), *_terms(claim.other, -sign, _MAX_DEPTH)]
    readings = sorted(
        (term for term in terms if reads_the_clock(term[0])),
        key=lambda term: term[0].statement.index,
    )
    if len(readings) != 2 or len(terms) == 2 or readings[0][1] == readings[1][1]:
        return False
    if any(constant(site) == 0 for site, _ in terms) and len(terms) == 3:
        return False  # Only an order: `end - start <= 0`.
    return is_approximate or readings[1][1] > 0


def _terms(site: Site[Any], sign: int, depth: int) -> Iterator[tuple[Site[Any], int]]:
    """The parts of a sum, with their signs, through variables."""
    made = value_of(site).site if type(site.node) is cst.Name else site
    match made.node if made and depth else None:
        case cst.BinaryOperation(left, cst.Add() | cst.Subtract() as operator, right) if made:
            yield from _terms(made.at(left), sign, depth - 1)
            yield from _terms(
                made.at(right), sign if type(operator) is cst.Add else -sign, depth - 1
            )
        case cst.BinaryOperation(left, cst.Multiply() | cst.Divide(), right) if (
            made and constant(made.at(right)) is not NOT_CONSTANT
        ):
            yield from _terms(made.at(left), sign, depth - 1)
        case cst.Call() if made and last_name(made.node) in _TRANSPARENT:
            yield from _terms(receiver(made) or argument(made, 0) or site, sign, depth - 1)
        case _:
            yield made or site, sign
