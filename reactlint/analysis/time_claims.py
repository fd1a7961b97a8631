"""Claims that put timestamps in order, or that bound a duration."""

from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.analysis import flow, vocabulary
from reactlint.analysis.claims import Claim, Relation
from reactlint.analysis.clocks import reads_the_clock
from reactlint.base import limits
from reactlint.syntax.site import Site
from reactlint.syntax.tree import Statement

__all__ = ["needs_time_to_pass", "times_in"]


def times_in(claim: Claim) -> list[Site[Any]]:
    """Return the timestamps that a claim puts in order, or the durations that it bounds."""
    if not claim.relation.direction and claim.relation not in (Relation.UNEQUAL, Relation.ABOUT):
        return []
    # `pots_created >= 3` is a count: nobody compares a timestamp with a number.
    words = vocabulary.DURATION if _has_a_literal(claim) else vocabulary.TIMESTAMP
    return [
        term
        for side in claim.sides
        for term in _terms_of(side, depth=1)
        if any(map(reads_the_clock, term.find(cst.Call)))
        or any(name in words for name in flow.names_in(flow.access_path(term)))
    ]


def needs_time_to_pass(claim: Claim, statement: Statement) -> bool:
    """Return True if a claim needs time to pass after a reading that precedes a statement."""
    if claim.is_an_upper_bound and _has_a_literal(claim):
        return False
    return any(statement in flow.after(time.statement) for time in times_in(claim))


def _has_a_literal(claim: Claim) -> bool:
    return any(side.is_literal for side in claim.sides)


def _terms_of(expression: Site[Any], depth: int) -> Iterator[Site[Any]]:
    """Yield the operands of a calculation, through local variables."""
    source = flow.source_of(expression)
    if type(source.node) is cst.BinaryOperation and not limits.ELAPSED.is_passed_by(depth):
        for operand in (source.node.left, source.node.right):
            yield from _terms_of(source.at(operand), depth + 1)
    else:
        yield source
