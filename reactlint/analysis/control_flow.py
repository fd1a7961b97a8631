"""Builds the control-flow graph of a function, which says what can run after each statement.

Its nodes are outline statements, and its edges follow from their nesting. Only the header of a
`while` or a `case` is parsed, to see whether its block can be skipped.
"""

from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum, auto
from typing import NamedTuple

from reactlint.syntax.blocks import LOOPS, has_a_break, is_always_entered
from reactlint.syntax.tree import Scope, Statement

# Each `finally` inside another multiplies the paths, so only the innermost are told apart.
_NESTED_FINALLY_BLOCKS = 3


class Jump(IntEnum):
    """A way of leaving a block."""

    FALL_THROUGH = auto()
    BREAK = auto()
    CONTINUE = auto()
    RETURN = auto()
    RAISE = auto()


_JUMPS = {
    "break": Jump.BREAK,
    "continue": Jump.CONTINUE,
    "return": Jump.RETURN,
    "raise": Jump.RAISE,
}
Suspended = tuple[Jump, ...]
"""The jump that resumes after each running `finally` block, with the innermost block last."""


class Edge(NamedTuple):
    """One step of execution.

    An error edge leads to a place that may receive the error. That is an `except` or `finally`
    clause, or an enclosing `with`, which stands for its `__exit__` call.
    """

    source: Statement
    target: Statement | None
    """The target is None if the function ends."""
    is_error: bool = False
    suspended: Suspended = ()


def entry_of(function: Scope) -> list[Edge]:
    """Return the edge that leads to a function's first statement, if it has one."""
    return [Edge(function.header or first, first) for first in function.statements[:1]]


def edges_from(statement: Statement, suspended: Suspended = ()) -> list[Edge]:
    """Return the edges that can be taken when a statement runs and no call in it raises."""
    if statement.keyword in _JUMPS:
        return _jump_edges(statement, statement, _JUMPS[statement.keyword], suspended)
    if not _has_a_block(statement):
        return _edges_to_next(statement, statement, suspended)
    return edges_into(statement, suspended) + edges_around(statement, suspended)


def edges_into(block: Statement, suspended: Suspended = ()) -> list[Edge]:
    """Return the edge from a header to the first statement of its block."""
    if block.stop == block.index + 1:
        return _edges_to_next(block, block, suspended)
    return [Edge(block, block.listing[block.index + 1], False, suspended)]


def edges_around(block: Statement, suspended: Suspended = ()) -> list[Edge]:
    """Return the edges that skip a block, because a condition is false or a loop has run out."""
    if block.keyword not in ("if", "elif", "case", *LOOPS) or is_always_entered(block):
        return []
    following = block.next
    if following and (following.opener is block.opener or block.keyword == "case"):
        return [Edge(block, following, False, suspended)]
    return _edges_to_next(block, block, suspended)


def edges_out_of(block: Statement) -> list[Edge]:
    """Return the edges that are taken when a block has run to its end."""
    return _edges_at_end_of(block.listing[block.stop - 1], block, ())


def edges_past(statement: Statement) -> list[Edge]:
    """Return the edges that are taken after a statement and its block have finished."""
    return edges_out_of(statement) if _has_a_block(statement) else edges_from(statement)


def error_edges(statement: Statement, suspended: Suspended = ()) -> list[Edge]:
    """Return the edges that a statement's error may take, in the order that Python tries them."""
    return _jump_edges(statement, statement, Jump.RAISE, suspended)


def edges_after(edge: Edge) -> list[Edge]:
    """Return the edges that can be taken next."""
    if edge.target is None:
        return []
    if _is_exit_of_a_with(edge):
        return _edges_to_next(edge.source, edge.target, edge.suspended)
    return edges_from(edge.target, edge.suspended)


def edges_after_loop(loop: Statement, suspended: Suspended = ()) -> list[Edge]:
    """Return the edges by which a loop finally ends, other than by `return`."""
    edges = edges_around(loop, suspended)
    if has_a_break(loop):
        edges += _edges_to_next(loop, loop, suspended)
    return edges or error_edges(loop, suspended)


def _has_a_block(statement: Statement) -> bool:
    return not statement.defines and statement.stop > statement.index + 1


def _is_exit_of_a_with(edge: Edge) -> bool:
    return edge.is_error and edge.target is not None and edge.target.keyword == "with"


def _clause(opener: Statement, keyword: str) -> Statement | None:
    return next((clause for clause in opener.clauses() if clause.keyword == keyword), None)


def _edges_to_next(source: Statement, statement: Statement, suspended: Suspended) -> list[Edge]:
    """Return the edges to whatever follows a statement with all of its blocks and clauses."""
    following = statement.next if statement.keyword != "case" else None
    while following and following.opener is statement.opener:
        following = following.next
    if following:
        return [Edge(source, following, False, suspended)]
    block = statement.parent
    if block is None or block.defines:
        return [Edge(source, None)]
    return _edges_at_end_of(source, block, suspended)


def _edges_at_end_of(source: Statement, block: Statement, suspended: Suspended) -> list[Edge]:
    """Return the edges that are taken when a block ends normally after `source`."""
    if block.keyword in LOOPS:
        return [Edge(source, block, False, suspended)]
    if block.keyword == "finally":
        jump, outer = suspended[-1] if suspended else Jump.FALL_THROUGH, suspended[:-1]
        is_resumed = jump is not Jump.FALL_THROUGH
        return (
            _jump_edges(source, block, jump, outer)
            if is_resumed
            else _edges_to_next(source, block, outer)
        )
    if block.keyword == "try" and (otherwise := _clause(block, "else")):
        return [Edge(source, otherwise, False, suspended)]
    if cleanup := _finally_after(block):
        return [_enter_finally(source, cleanup, Jump.FALL_THROUGH, suspended)]
    return _edges_to_next(source, block, suspended)


def _jump_edges(
    source: Statement, start: Statement, jump: Jump, suspended: Suspended
) -> list[Edge]:
    """Return the edges of a `break`, `continue`, `return` or `raise` that leaves `start`."""
    edges, is_error = [], jump is Jump.RAISE
    for block in start.ancestors():
        if block.keyword in LOOPS and jump is Jump.BREAK:
            return _edges_to_next(source, block, suspended)
        if block.keyword in LOOPS and jump is Jump.CONTINUE:
            return [Edge(source, block, False, suspended)]
        if is_error and block.keyword == "with":
            edges.append(Edge(source, block, True, suspended))
        if is_error and block.keyword == "try":
            handlers = (clause for clause in block.clauses() if clause.keyword == "except")
            edges += [Edge(source, handler, True, suspended) for handler in handlers]
        if block.keyword == "finally":
            suspended = suspended[:-1]  # A new jump replaces the one that was waiting.
        elif cleanup := _finally_after(block):
            return [*edges, _enter_finally(source, cleanup, jump, suspended)]
    return [*edges, Edge(source, None, is_error)]


def _finally_after(block: Statement) -> Statement | None:
    return _clause(block, "finally") if block.opener.keyword == "try" else None


def _enter_finally(source: Statement, clause: Statement, jump: Jump, suspended: Suspended) -> Edge:
    return Edge(source, clause, jump is Jump.RAISE, (*suspended, jump)[-_NESTED_FINALLY_BLOCKS:])


# The functions below follow whole paths.


def walk(edges: Iterable[Edge], follow: Callable[[Edge], Iterable[Edge]]) -> Iterator[Edge]:
    """Yield these edges and all that `follow` leads to. Each target is followed once."""
    pending, seen = list(edges), set()
    while pending:
        edge = pending.pop()
        yield edge
        place = edge[1:]
        if edge.target and place not in seen:
            seen.add(place)
            pending += follow(edge)


def statement_run_by(edge: Edge) -> Statement | None:
    """Return the statement that an edge leads into, or None at an exit."""
    return None if _is_exit_of_a_with(edge) else edge.target


def reachable_from(edges: Iterable[Edge], avoiding: Iterable[Edge] = ()) -> set[Statement]:
    """Return the statements on some path from these edges, assuming that no call raises."""
    avoided = set(avoiding)

    def follow(edge: Edge) -> Iterator[Edge]:
        return (onward for onward in edges_after(edge) if onward not in avoided)

    return set(filter(None, map(statement_run_by, walk(edges, follow))))


def on_every_path(edges: Iterable[Edge], is_wanted: Callable[[Statement], object]) -> bool:
    """Return True if every path from these edges to a normal return runs a wanted statement."""

    def follow(edge: Edge) -> list[Edge]:
        statement = statement_run_by(edge)
        return [] if statement and is_wanted(statement) else edges_after(edge)

    return not any(edge.target is None and not edge.is_error for edge in walk(edges, follow))


def always_runs_before(earlier: Statement, later: Statement) -> bool:
    """Return True if every path to `later` has passed `earlier`."""

    def follow(edge: Edge) -> list[Edge]:
        return [] if statement_run_by(edge) is earlier else _edges_and_errors_after(edge)

    return all(statement_run_by(edge) is not later for edge in walk(entry_of(later.scope), follow))


def all_edges_from(statement: Statement) -> list[Edge]:
    """Return a statement's edges for every way into the `finally` blocks around it."""
    if all(block.keyword != "finally" for block in statement.ancestors()):
        return edges_from(statement)
    paths = walk(entry_of(statement.scope), _edges_and_errors_after)
    arrivals = (edge for edge in paths if statement_run_by(edge) is statement)
    return [onward for edge in arrivals for onward in edges_after(edge)]


def _edges_and_errors_after(edge: Edge) -> list[Edge]:
    statement = statement_run_by(edge)
    return edges_after(edge) + (handled_errors(statement, edge.suspended) if statement else [])


def handled_errors(statement: Statement, suspended: Suspended) -> list[Edge]:
    """Return the error edges that lead to an `except` or `finally` clause."""
    edges = error_edges(statement, suspended)
    return [edge for edge in edges if edge.target and edge.target.keyword != "with"]
