"""Gathers the questions that rules ask about the order of statements and about variables."""

from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.analysis.control_flow import (
    Edge,
    always_runs_before,
    edges_around,
    edges_from,
    edges_into,
    edges_out_of,
    edges_past,
    entry_of,
    error_edges,
    on_every_path,
    reachable_from,
)
from reactlint.analysis.data_flow import (
    access_path,
    assigned_value,
    definitions_reaching,
    has_too_many_uses,
    leads_to,
    names_in,
    non_local_names_in,
    rebound_by,
    source_of,
    uses_of,
    uses_of_definition,
    written_by,
)
from reactlint.analysis.ordering import after, before
from reactlint.analysis.references import references, references_from_tests
from reactlint.syntax.bindings import in_other_branch
from reactlint.syntax.blocks import LOOPS, enclosing_loop, exits_of, is_always_entered
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site
from reactlint.syntax.tree import Scope, Statement

__all__ = [
    "LOOPS",
    "Edge",
    "access_path",
    "after",
    "always_runs_before",
    "assigned_value",
    "before",
    "callers",
    "definitions_reaching",
    "dropped_call",
    "edges_around",
    "edges_from",
    "edges_into",
    "edges_out_of",
    "edges_past",
    "enclosing_contexts",
    "enclosing_loop",
    "entry_of",
    "error_edges",
    "exits_of",
    "has_too_many_uses",
    "in_other_branch",
    "is_always_entered",
    "leads_to",
    "names_in",
    "non_local_names_in",
    "on_every_path",
    "reachable_from",
    "rebound_by",
    "skips",
    "source_of",
    "step_of",
    "uses_of",
    "uses_of_definition",
    "with_items",
    "written_by",
]  # fmt: skip


def with_items(block: Statement) -> list[Site[Any]]:
    """Return the context managers of a `with` statement."""
    node = block.node if block.keyword == "with" else None
    return [Site(item.item, block) for item in node.items] if isinstance(node, cst.With) else []


def enclosing_contexts(statement: Statement) -> Iterator[Site[Any]]:
    """Yield the context managers around a statement, innermost first."""
    for block in statement.ancestors():
        yield from with_items(block)


def callers(function: Scope) -> list[Statement]:
    """Return the statements that use a function: in its module, or else in the tests around it."""
    return [use.statement for use in references(function) or references_from_tests(function)]


def dropped_call(statement: Statement) -> Site[cst.Call] | None:
    """Return the call whose result a statement drops, or stores in an unused variable."""
    match statement.node:
        case cst.Expr(cst.Call() as call):
            return Site(call, statement)
        case cst.Assign([cst.AssignTarget(cst.Name(name))], cst.Call() as call) | cst.AnnAssign(
            cst.Name(name), value=cst.Call() as call
        ) if not _is_kept(name, statement.scope):
            return Site(call, statement)
    return None


def _is_kept(name: str, scope: Scope) -> bool:
    """Return True if a variable may be read later, or is marked as unused by a leading `_`."""
    if not scope.is_function or name.startswith("_") or scope.mentioning("locals"):
        return True
    return any(use.keyword or name in use.reads for use in scope.mentioning(name))


def step_of(statement: Statement) -> Site[cst.Call] | None:
    """Return the call of a statement that is only a call, awaited or not."""
    if statement.keyword:
        return None
    node = statement.node
    value = node.value if type(node) is cst.Expr else None
    if type(value) is cst.Await:
        value = value.expression
    elif type(value) is cst.Yield and isinstance(value.value, cst.BaseExpression):
        value = value.value
    return Site(value, statement) if type(value) is cst.Call else None


def skips(statement: Statement) -> bool:
    """Return True for `pytest.skip()`, `pytest.xfail()` and `self.skipTest()`."""
    step = step_of(statement)
    return step is not None and last_name(step.node) in ("skip", "skipTest", "xfail")
