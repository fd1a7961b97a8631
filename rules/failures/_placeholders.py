"""Assertions that only fill a block."""

from reactlint.api import Check, Style, claims_among


def is_a_placeholder(check: Check) -> bool:
    """`assert True` and `assert False is False`: one literal, and no tripwire."""
    sides = [side for claim in claims_among([check.statement]) for side in claim.sides]
    is_one_literal = len({side.shape for side in sides}) == 1 and sides[0].is_literal
    return check.style is Style.ASSERT and is_one_literal
