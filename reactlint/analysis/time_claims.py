"""Recognises claims that compare timestamps, or that put a bound on a duration."""

from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.analysis import effects, flow, vocabulary
from reactlint.analysis.claims import Claim, Relation
from reactlint.analysis.clocks import reads_the_clock
from reactlint.base import limits
from reactlint.syntax.site import Site
from reactlint.syntax.tree import Statement

__all__ = ["is_timed", "times_in"]


def times_in(claim: Claim) -> list[Site[Any]]:
    """Return the timestamps that a claim puts in order, or the durations that it bounds."""
    if not claim.relation.direction and claim.relation not in (Relation.UNEQUAL, Relation.ABOUT):
        return []
    # `pots_created >= 3` is a count: nobody compares a timestamp with a number.
    words = vocabulary.DURATION if _has_a_literal(claim) else vocabulary.TIMESTAMP
    terms = (term for side in claim.sides for term in _terms_of(side, depth=1))
    return [term for term in terms if _is_a_time(term, words)]


def is_timed(statement: Statement) -> bool:
    """Return True if a later claim depends on time that was measured from before a statement."""
    readings = {earlier for earlier in flow.before(statement) if _takes_a_reading(earlier)}
    actions = effects.actions_after(statement) if readings else ()
    return any(
        time.statement in readings
        for action in actions
        for claim in effects.claims_of(action)
        if not (claim.is_an_upper_bound and _has_a_literal(claim))
        for time in times_in(claim)
    )


def _takes_a_reading(statement: Statement) -> bool:
    """Return True for `start = time.monotonic()` and for `before = page.updated_at`."""
    values = (flow.assigned_value(statement, name) for name in statement.binds)
    return any(_is_a_time(value, vocabulary.TIMESTAMP) for value in values if value)


def _is_a_time(expression: Site[Any], words: vocabulary.Words) -> bool:
    if any(map(reads_the_clock, expression.find(cst.Call))):
        return True
    return any(name in words for name in flow.names_in(flow.access_path(expression)))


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
