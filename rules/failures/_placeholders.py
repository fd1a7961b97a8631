"""Assertions that only fill a block, or say again what `raises` says."""

from typing import Any

import libcst as cst

from reactlint.api import (
    Check,
    Claim,
    Relation,
    Site,
    Style,
    argument,
    claims_among,
    constant,
    last_name,
)


def is_a_placeholder(check: Check) -> bool:
    """`assert True` and `assert False is False`: one literal, and no tripwire."""
    sides = [side for claim in claims_among([check.statement]) for side in claim.sides]
    is_one_literal = len({side.shape for side in sides}) == 1 and sides[0].is_literal
    return check.style is Style.ASSERT and is_one_literal


def only_repeats(check: Check, raises: Site[Any]) -> bool:
    """It asks for the type that is expected, or for words that `match=` spells out."""
    return all(_is_implied(it, raises) for it in claims_among([check.statement]))


def _is_implied(claim: Claim, raises: Site[Any]) -> bool:
    error, asked = raises.stored_as, claim.subject
    if not any(error in side.variables for side in claim.sides):
        return False
    if claim.relation is Relation.IN:
        words, pattern = constant(asked), constant(argument(raises, None, "match"))
        return isinstance(words, str) and isinstance(pattern, str) and words in pattern
    kind = None
    match claim.relation, asked.node, last_name(asked.node):
        case Relation.EQUAL, cst.Attribute(), "type":
            kind = claim.other
        case Relation.TRUE, cst.Call(), "errisinstance":
            kind = argument(asked, 0)
        case Relation.TRUE | Relation.HOLDS, cst.Call(), "isinstance" | "assertIsInstance":
            given = argument(asked, 0)
            if given and given.path in (f"{error}.value", f"{error}.exception"):
                kind = argument(asked, 1)
    expected = argument(raises, 0, "expected_exception")
    return kind is not None and expected is not None and kind.shape == expected.shape
