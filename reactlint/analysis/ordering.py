"""Lists the statements before and after a statement, on one pass through its function.

This uses the control-flow graph without its back edges, so the end of a loop's body leads out of
the loop. Every edge then points forward, and the answers come in source order.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from reactlint.analysis import control_flow
from reactlint.analysis.control_flow import Edge, Suspended
from reactlint.base import limits
from reactlint.base.query import query
from reactlint.syntax.tree import Scope, Statement


class _Place(NamedTuple):
    """The position of a statement. In a `finally` block, it has one for each way into the block."""

    position: int
    suspended: Suspended


def after(statement: Statement) -> Iterator[Statement]:
    """Yield the statements that can run once this one, with its block, is over.

    The handlers of an enclosing `try` are left out, because they run only on a failure.
    """
    listing = statement.listing
    start = _places(control_flow.edges_past(statement), statement.stop)
    places = _in_order(start, lambda place: _successors(listing[place.position], place.suspended))
    return limits.HORIZON.first(listing[index] for index in _indexes(places))


def before(statement: Statement) -> Iterator[Statement]:
    """Yield the statements that can have run before this one, latest first."""
    predecessors = _predecessors(statement.scope)
    start = [source for sources in predecessors[statement.index].values() for source in sources]
    places = _in_order(start, lambda place: predecessors[place.position][place.suspended], step=-1)
    return limits.HORIZON.first(statement.listing[index] for index in _indexes(places))


def _successors(statement: Statement, suspended: Suspended) -> Iterator[_Place]:
    edges = control_flow.edges_from(statement, suspended)
    if statement.keyword == "try":
        first = statement.listing[statement.index + 1 : statement.index + 2]
        errors = (edge for step in first for edge in control_flow.error_edges(step, suspended))
        handlers = [clause for clause in statement.clauses() if clause.keyword == "except"]
        edges += [edge for edge in errors if edge.target in handlers]
    return _places(edges, statement.index + 1)


@query()
def _predecessors(function: Scope) -> dict[int, dict[Suspended, list[_Place]]]:
    """Return the places that lead to each place, including errors that a `try` catches."""
    found: dict[int, dict[Suspended, list[_Place]]] = defaultdict(lambda: defaultdict(list))

    def link(place: _Place) -> list[_Place]:
        statement = function.statements[0].listing[place.position]
        edges = control_flow.edges_from(statement, place.suspended)
        edges += control_flow.handled_errors(statement, place.suspended)
        successors = list(_places(edges, place.position + 1))
        for successor in successors:
            found[successor.position][successor.suspended].append(place)
        return successors

    for _ in _in_order(_places(control_flow.entry_of(function), 0), link):
        pass
    return found


def _places(edges: Iterable[Edge], first_index: int) -> Iterator[_Place]:
    """Yield the places that edges lead to. A backward edge is followed out of its block."""
    for edge in edges:
        if edge.target is None:
            continue
        if edge.target.index >= first_index:
            yield _Place(edge.target.index, edge.suspended)
        elif edge.is_error:
            yield from _places(control_flow.edges_after(edge), first_index)
        else:
            onward = control_flow.edges_after_loop(edge.target, edge.suspended)
            yield from _places(onward, first_index)


def _in_order(
    start: Iterable[_Place], neighbours: Callable[[_Place], Iterable[_Place]], step: int = 1
) -> Iterator[_Place]:
    """Yield the reachable places in source order, or in reverse order if `step` is -1."""
    seen = set(start)
    pending = sorted((step * place.position, place) for place in seen)
    while pending:
        _, place = heapq.heappop(pending)
        yield place
        for neighbour in neighbours(place):
            if neighbour not in seen:
                seen.add(neighbour)
                heapq.heappush(pending, (step * neighbour.position, neighbour))


def _indexes(places: Iterable[_Place]) -> Iterator[int]:
    return (index for index, _ in groupby(place.position for place in places))
