"""Decide whether two calls name the same index, table or collection."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import libcst as cst

from reactlint.api import NOT_CONSTANT, Site, argument, arguments, constant, value_of

from ._accesses import Access

Name = str | Site[Any]
"""A constant name, or the expression that computes the name."""

_EVERY_INDEX = "_all"


def name_the_same_place(one: Access, other: Access) -> bool:
    """Return True if every key that both calls give is visibly the same."""
    return all(_is_same(*pair) for pair in _names_side_by_side(one, other))


def name_different_places(one: Access, other: Access) -> bool:
    """Return True if the calls give two different constants for one key."""
    pairs = _names_side_by_side(one, other)
    return any(isinstance(a, str) and isinstance(b, str) and a != b for a, b in pairs)


def _names_side_by_side(one: Access, other: Access) -> Iterator[tuple[Name, Name]]:
    for key in one.store.partition_keys if one.store.clients == other.store.clients else ():
        mine, theirs = (next(_names(access, key.split("|")), None) for access in (one, other))
        if mine and theirs and not (_is_a_wildcard(mine) or _is_a_wildcard(theirs)):
            yield mine, theirs


def _names(access: Access, spellings: list[str]) -> Iterator[Name]:
    """Yield the names that a call gives for a key, nearest first.

    A spelling of the key is a keyword, a position, a handle, or `[]` for an attribute or item.
    """
    position = next((int(spelling) for spelling in spellings if spelling.isdigit()), None)
    yield from _resolved(argument(access.call, position, *spellings))
    for (outer, link), inner in zip(pairwise(access.route), access.route[2:], strict=False):
        if link.step == "()" and link.site and inner.step in spellings:
            yield from _resolved(next(iter(arguments(link.site)), None))
        elif link.step == "()" and link.site:
            yield from _resolved(argument(link.site, None, *spellings))
        elif "[]" in spellings and link.step == "[]" and link.site:
            yield from _resolved(link.site.at(link.site.find(cst.Index)[-1].node.value))
        elif "[]" in spellings and outer.step != "()":
            yield link.step


def _resolved(site: Site[Any] | None) -> Iterator[Name]:
    literal = constant(site)
    if isinstance(literal, str):
        yield literal
    elif site and literal is NOT_CONSTANT:
        yield site


def _is_a_wildcard(name: Name) -> bool:
    return isinstance(name, str) and (name == _EVERY_INDEX or "*" in name or "," in name)


def _is_same(one: Name, other: Name) -> bool:
    if isinstance(one, str) or isinstance(other, str):
        return one == other
    if one.frame is other.frame and one.scope is other.scope and one.shape == other.shape:
        return True
    return value_of(one).identity == value_of(other).identity
