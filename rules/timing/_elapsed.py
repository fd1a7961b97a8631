"""Read a claim as a bound on the time between two readings of a clock."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import libcst as cst

from reactlint.api import (
    Claim,
    Relation,
    Site,
    argument,
    binders_of,
    calls_in,
    clocks,
    constant,
    last_name,
    limits,
    receiver,
    value_of,
)

# These calls change the type or the precision of a duration, but not its length.
_CONVERSIONS = ("total_seconds", "round", "int", "float", "abs")
_UNITS = {"days": 86400, "hours": 3600, "minutes": 60, "seconds": 1, "milliseconds": 0.001}


class Bound(NamedTuple):
    """A claim that `end - start` is less than, or more than, some seconds."""

    start: Site[cst.Call]
    end: Site[cst.Call]
    is_upper: bool
    seconds: float | None
    """The bound, or None if some of its terms are not constants."""
    expected: float = 0
    """The value that `approx` or `assertAlmostEqual` expects."""


class _Term(NamedTuple):
    """One part of a sum, and the factor that it is multiplied by."""

    site: Site[Any]
    weight: float


def bound_of(claim: Claim) -> Bound | None:
    """Return the bound that a claim puts on elapsed time, however its terms are arranged."""
    is_approximate = claim.relation is Relation.ABOUT
    sign = claim.relation.direction or int(is_approximate)
    if claim.other is None or not sign:
        return None
    # Every term moves to the left, so that the claim reads `sum < 0`.
    terms = [*_terms_of(claim.subject, sign), *_terms_of(claim.other, -sign)]
    readings = [term for term in terms if clocks.reads_the_clock(term.site)]
    others = [term for term in terms if term not in readings]
    is_only_an_order = not is_approximate and all(_number(term.site) == 0 for term in others)
    if len(readings) != 2 or is_only_an_order:
        return None
    start, end = sorted(readings, key=lambda term: _running_order(term.site, claim))
    # Two items of one list come from the same call, so it is unknown which is later.
    if start.weight != -end.weight or start.site == end.site:
        return None
    per_second = end.weight * (1e9 if last_name(end.site.node).endswith("_ns") else 1)
    is_known = all(_number(term.site) is not None for term in others)
    seconds = -sum((_number(term.site) or 0) * term.weight for term in others) / per_second
    if not is_approximate:
        return Bound(start.site, end.site, end.weight > 0, seconds if is_known else None)
    tolerance = _tolerance(claim, abs(seconds * per_second))
    upper = None if tolerance is None else seconds + tolerance / abs(per_second)
    return Bound(start.site, end.site, True, upper, expected=seconds)


def _running_order(reading: Site[Any], claim: Claim) -> tuple[bool, int]:
    """Return a sort key. A callback reads the clock last, wherever it is defined."""
    return reading.scope.parent is claim.subject.scope, reading.statement.start


def _tolerance(claim: Claim, expected: float) -> float | None:
    """Return how far an approximate claim lets its subject be from the expected value."""
    calls = [side for side in claim.sides if type(side.node) is cst.Call]
    for call in (*calls, *calls_in(claim.subject.statement)[:1]):
        if absolute := argument(call, None, "abs", "delta"):
            return _number(absolute)
        if (relative := argument(call, None, "rel")) and (share := _number(relative)):
            return share * expected
    return None


def _number(site: Site[Any]) -> float | None:
    """Return the value of a constant number, or of a constant `timedelta` in seconds."""
    if type(site.node) is not cst.Call or last_name(site.node) not in ("timedelta", "duration"):
        value = constant(site)
        return value if isinstance(value, int | float) else None
    seconds = 0.0
    for given in site.node.args:
        amount, unit = _number(site.at(given.value)), _UNITS.get(last_name(given.keyword))
        if amount is None or unit is None:
            return None
        seconds += amount * unit
    return seconds


def _terms_of(site: Site[Any], weight: float, depth: int = 1) -> Iterator[_Term]:
    """Yield the parts of a sum, following variables, helpers and tuples."""
    # The product may overwrite what the test has assigned to one of its attributes.
    is_overwritable = "." in site.path.removeprefix("self.") and binders_of(site.scope, site.path)
    source = (None if is_overwritable else value_of(site).site) or site

    def terms_of(node: cst.CSTNode, factor: float = 1) -> Iterator[_Term]:
        return _terms_of(source.at(node), weight * factor, depth + 1)

    is_final = _number(source) is not None or limits.ELAPSED.is_passed_by(depth)
    match None if is_final else source.node:
        case cst.BinaryOperation(left, cst.Add() | cst.Subtract() as operator, right):
            yield from terms_of(left)
            yield from terms_of(right, 1 if type(operator) is cst.Add else -1)
        case cst.BinaryOperation(left, cst.Multiply() | cst.Divide() as operator, right) if (
            factor := _number(source.at(right))
        ):
            yield from terms_of(left, factor if type(operator) is cst.Multiply else 1 / factor)
        case cst.BinaryOperation(left, cst.Multiply(), right) if factor := _number(source.at(left)):
            yield from terms_of(right, factor)
        case cst.Call(args=[expected, *_]) if last_name(source.node) == "approx":
            yield from terms_of(expected.value)
        case cst.Call() if last_name(source.node) in _CONVERSIONS and (
            converted := receiver(source) or argument(source, 0)
        ):
            yield from terms_of(converted.node)
        case _:
            yield _Term(source, weight)
