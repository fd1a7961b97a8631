"""Finds reads that consume an iterator, a file or a cursor, and so cannot be repeated."""

from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.analysis import flow
from reactlint.analysis.call_effects import Effect, guessed_action
from reactlint.inference import Kind, value_of
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site, arguments
from reactlint.syntax.tree import Statement

_ITERATING_CALLS = (
    "Counter", "all", "any", "assertCountEqual", "assertIn", "assertNotIn", "deque", "dict",
    "enumerate", "filter", "frozenset", "join", "list", "map", "max", "min", "set", "sorted", "sum",
    "tuple", "zip",
)  # fmt: skip
_COLLECTIONS = ("Counter", "OrderedDict", "defaultdict", "deque", "dict", "list", "set", "sorted")
_PIPES = ("stdout", "stderr")


def may_use_up_an_iterator(statement: Statement) -> bool:
    """Return True if a statement iterates over a stored object that may not be a collection."""
    return any(map(_may_be_an_iterator, _iterated_in(Site.of(statement))))


def _iterated_in(site: Site[Any]) -> Iterator[Site[Any]]:
    """Yield the expressions that a piece of code iterates over, unpacks or searches with `in`."""
    for call in site.find(cst.Call):
        is_spread = any(given.star == "*" for given in call.node.args)
        if is_spread or last_name(call.node) in _ITERATING_CALLS:
            is_a_search = last_name(call.node) in ("assertIn", "assertNotIn")
            yield from arguments(call)[1:2] if is_a_search else arguments(call)
    for test in site.find(cst.ComparisonTarget):
        if isinstance(test.node.operator, cst.In | cst.NotIn):
            yield site.at(test.node.comparator)
    yield from (site.at(loop.node.iter) for loop in site.find(cst.CompFor))
    yield from (site.at(spread.node.value) for spread in site.find(cst.StarredElement))
    if type(site.node) is cst.Assign and type(site.node.targets[0].target) is not cst.Name:
        yield site.at(site.node.value)


def _may_be_an_iterator(site: Site[Any]) -> bool:
    if not site.path:
        return False  # A call or a literal makes a new object each time.
    value = value_of(site)
    if value.kind is Kind.GENERATOR or last_name(site.node) in _PIPES:
        return True
    source = value.site or flow.source_of(site)
    if type(source.node) is not cst.Call:
        return type(source.node) is cst.GeneratorExp
    action = guessed_action(source)
    is_plain_data = action.effect is Effect.READ and action.is_certain
    return not is_plain_data and last_name(source.node) not in _COLLECTIONS
