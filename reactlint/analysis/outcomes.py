"""Whether a test still fails once execution has taken an edge, such as the one into a handler.

The walk follows every path from the edge to the end of the test, through the callers of a helper.
On the way it tracks the *witnesses*: the variables whose values show that the edge was taken. A
check notices the edge if it reads a witness, or if only that edge leads to it.
"""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import Any, NamedTuple

import libcst as cst

from reactlint.analysis import control_flow, effects, flow, vocabulary
from reactlint.analysis.assertions import Style, checks_in
from reactlint.analysis.claims import Claim, claims_among, claims_in, confirms_something
from reactlint.analysis.control_flow import Edge
from reactlint.analysis.effects import Effect
from reactlint.analysis.handlers import Handler, expected_by, takes_error_of
from reactlint.analysis.known_values import UNBOUND, UNKNOWN, Values, holds, literal_of, value_at
from reactlint.analysis.references import references, references_from_tests
from reactlint.analysis.roles import Role, role_of
from reactlint.base import limits
from reactlint.syntax.bindings import binders_of
from reactlint.syntax.nodes import last_name
from reactlint.syntax.signature import signature
from reactlint.syntax.site import Site, arguments
from reactlint.syntax.tree import Scope, Statement

__all__ = ["Outcome", "edge_to_handler", "outcome_after"]

_RESULT = "<result>"


class Outcome(Enum):
    MUST_FAIL = auto()
    """Every path fails or never ends."""
    MAY_FAIL = auto()
    """A check may notice, or the model cannot see what follows."""
    CANNOT_FAIL = auto()
    """The test passes or is skipped, unless it fails for another reason."""


def edge_to_handler(handler: Handler, source: Statement) -> list[Edge]:
    """Return the edge that is taken when a handler catches the error of a guarded statement."""
    return [Edge(source, handler.at if isinstance(handler.at, Statement) else handler.guard, True)]


def outcome_after(
    edges: Iterable[Edge],
    about: Iterable[str] = (),
    *,
    instead_of: Iterable[Edge] | None = None,
    affects_product: bool = False,
) -> Outcome:
    """Return how the test ends if one of the edges is taken each time that its source runs.

    `about` names the variables that are then not as they should be. `affects_product` says that
    the product is not either, so that any claim that something has happened may notice.
    `instead_of` is the way that a healthy run takes; by default the source's other edges.
    """
    edges = list(edges)
    if not edges:
        return Outcome.MAY_FAIL
    start = edges[0]
    witnesses = {
        name: value_at(name, start.source) if start.is_error else UNKNOWN for name in about
    }
    if instead_of is None:
        sources = {edge.source for edge in edges}
        others = (edge for source in sources for edge in control_flow.edges_from(source))
        instead_of = [edge for edge in others if edge not in edges]
    return _Walk(edges, list(instead_of), affects_product, depth=1).outcome(witnesses)


class _Path(NamedTuple):
    edge: Edge
    witnesses: frozenset[tuple[str, object]]
    has_diverged: bool = False
    """Whether a witness has chosen the way, so that any failure from here on is the edge's."""
    error: Statement | None = None
    """The statement whose error is passing through a `finally` block."""


class _Walk:
    """The paths from some edges to the end of one function."""

    def __init__(
        self, edges: list[Edge], healthy: list[Edge], affects_product: bool, depth: int
    ) -> None:
        self._edges, self._affects_product, self._depth = edges, affects_product, depth
        self._function = edges[0].source.scope
        self._on_healthy_paths = control_flow.reachable_from(healthy, edges) if healthy else None
        self._can_pass = False
        self._is_noticed = any(map(_is_a_check, flow.enclosing_contexts(edges[0].source)))

    def outcome(self, witnesses: Values) -> Outcome:
        pending = [_Path(edge, frozenset(witnesses.items())) for edge in self._edges]
        seen = set(pending)
        while pending and not (self._can_pass and self._is_noticed):
            for path in self._paths_after(pending.pop()):
                if path not in seen:
                    seen.add(path)
                    pending.append(path)
            if limits.PATHS.is_passed_by(len(seen)):
                return Outcome.MAY_FAIL
        if not self._can_pass:
            return Outcome.MUST_FAIL
        return Outcome.MAY_FAIL if self._is_noticed else Outcome.CANNOT_FAIL

    def _paths_after(self, path: _Path) -> Iterator[_Path]:
        statement, witnesses = control_flow.statement_run_by(path.edge), dict(path.witnesses)
        if statement is None:
            if path.edge.target is None:
                self._return_to_callers(witnesses)
            yield from self._take(path, control_flow.edges_after(path.edge))
            return
        if flow.skips(statement):
            self._can_pass = True
            return
        is_exclusive = (
            self._on_healthy_paths is not None and statement not in self._on_healthy_paths
        )
        reads_a_witness = not statement.defines and not witnesses.keys().isdisjoint(statement.reads)
        is_affected = is_exclusive or reads_a_witness
        verdict = _verdict_of(statement, witnesses)
        if verdict is not True:
            is_positive = self._affects_product and _claims_progress(statement)
            if is_affected or is_positive or path.has_diverged:
                yield from self._fail(path._replace(has_diverged=True), statement)
            elif verdict is False:
                yield from self._fail(path, statement)
        if verdict is False:
            return
        if is_affected or not witnesses.keys().isdisjoint(statement.binds):
            witnesses = _witnesses_after(statement, witnesses, is_affected)
        edges = self._edges_from(statement, path)
        is_a_choice = reads_a_witness and statement.keyword in (
            "if",
            "elif",
            "while",
            "for",
            "match",
        )
        diverged = path.has_diverged or is_a_choice
        yield from self._take(
            _Path(path.edge, frozenset(witnesses.items()), diverged, path.error), edges
        )

    def _edges_from(self, statement: Statement, path: _Path) -> list[Edge]:
        if forced := [edge for edge in self._edges if edge.source is statement]:
            is_a_guard = statement.keyword in ("if", "elif")  # It has other rounds to go.
            if not is_a_guard:
                return forced
        suspended, test = path.edge.suspended, getattr(statement.node, "test", None)
        if test is None or statement.keyword == "assert":
            return control_flow.edges_after(path.edge)
        truth = _all_hold(claims_in(Site(test, statement)), dict(path.witnesses))
        into = control_flow.edges_into(statement, suspended) if truth is not False else []
        around = control_flow.edges_around(statement, suspended) if truth is not True else []
        return into + around

    def _take(self, path: _Path, edges: list[Edge]) -> Iterator[_Path]:
        """Yield the paths along edges. Those of an error resume it at the end of a `finally`."""
        for edge in edges:
            if not edge.is_error or edge in self._edges:
                yield path._replace(edge=edge)
        if resumed := [edge for edge in edges if edge.is_error and edge not in self._edges]:
            yield from self._raise(path, path.error or resumed[0].source, resumed)

    def _fail(self, path: _Path, statement: Statement) -> Iterator[_Path]:
        return self._raise(
            path, statement, control_flow.error_edges(statement, path.edge.suspended)
        )

    def _raise(self, path: _Path, error: Statement, edges: list[Edge]) -> Iterator[_Path]:
        for edge in edges:
            if edge.target is None:
                self._is_noticed = self._is_noticed or path.has_diverged
            elif edge.target.keyword == "finally" or takes_error_of(edge.target, error):
                yield path._replace(edge=edge, error=error)
                return

    def _return_to_callers(self, witnesses: Values) -> None:
        function = self._function
        if role_of(function) is Role.TEST:
            self._can_pass = True
            return
        is_followed = role_of(function) is Role.HELPER and not limits.HELPERS.is_passed_by(
            self._depth
        )
        uses = (references(function) or references_from_tests(function)) if is_followed else []
        outcomes = {self._outcome_in_caller(use, witnesses) for use in uses} or {Outcome.MAY_FAIL}
        self._can_pass = self._can_pass or outcomes != {Outcome.MUST_FAIL}
        self._is_noticed = self._is_noticed or outcomes != {Outcome.CANNOT_FAIL}

    def _outcome_in_caller(self, use: Site[Any], witnesses: Values) -> Outcome:
        function, call = self._function, use.called_as or use.passed_to
        while call and call.passed_to and not effects.actions_in(call.passed_to):
            call = call.passed_to  # `asyncio.run(...)` or `wait_for(...)` hands the result on.
        if call is None:
            return Outcome.MAY_FAIL
        parameters = signature(function).parameters
        outer = {name: UNKNOWN for name in witnesses if not _is_local(name, function)}
        if not witnesses.keys().isdisjoint(parameters):
            outer |= {name: UNKNOWN for given in arguments(call) for name in given.variables}
        if _gives_a_result(function) and not call.is_dropped:
            if not call.stored_as or call.statement.keyword:
                return Outcome.MAY_FAIL
            outer[call.stored_as] = witnesses.get(_RESULT, UNKNOWN)
        edges = control_flow.edges_from(call.statement)
        return _Walk(edges, [], self._affects_product, self._depth + 1).outcome(outer)


def _is_a_check(context: Site[Any]) -> bool:
    """Return True for a context manager that checks something when its block ends."""
    return bool(expected_by(context)) or last_name(context.node) in vocabulary.CHECKING


def _verdict_of(statement: Statement, witnesses: Values) -> bool | None:
    """Return True if a statement cannot fail, False if it must, and None if it may."""
    if statement.defines:
        return True
    if statement.keyword == "raise" or any(
        witnesses.get(name) is UNBOUND for name in statement.reads
    ):
        return False
    if Effect.CHECK not in effects.effects_of(statement):
        return None if _may_trip_over(statement, witnesses) else True
    if any(check.style is Style.FAIL for check in checks_in(statement)):
        return False
    if isinstance(statement.node, cst.Assert):
        return _all_hold(claims_in(Site(statement.node.test, statement)), witnesses)
    return _all_hold(list(claims_among([statement])), witnesses)


def _all_hold(claims: list[Claim], witnesses: Values) -> bool | None:
    verdicts = {holds(claim, witnesses) for claim in claims}
    return False if False in verdicts else True if verdicts == {True} else None


def _may_trip_over(statement: Statement, witnesses: Values) -> bool:
    """Return True if a statement takes an item of a witness, or uses one that is None."""
    if witnesses.keys().isdisjoint(statement.reads):
        return False
    site = Site.of(statement)
    indexed = (item.at(item.node.value) for item in site.find(cst.Subscript))
    if any(not container.variables.isdisjoint(witnesses) for container in indexed):
        return True
    defaults = {name for name, value in witnesses.items() if value is None}
    is_opened = any(each.at(each.node.value).path in defaults for each in site.find(cst.Attribute))
    return is_opened or (not defaults.isdisjoint(statement.reads) and effects.acts(statement))


def _claims_progress(statement: Statement) -> bool:
    """Return True if a check would fail had the product done nothing."""
    if statement.keyword == "raise" or Effect.CHECK not in effects.effects_of(statement):
        return False
    if any(check.style is Style.FAIL for check in checks_in(statement)):
        return False
    return not checks_in(statement) or confirms_something([statement])


def _witnesses_after(statement: Statement, witnesses: Values, is_affected: bool) -> Values:
    if not is_affected:
        replaced = flow.rebound_by(statement)
        return {name: value for name, value in witnesses.items() if name not in replaced}
    if statement.keyword == "return":
        result = statement.node.value
        return witnesses | {
            _RESULT: literal_of(Site(result, statement), witnesses) if result else None
        }
    is_only_shown = effects.effects_of(statement) == {Effect.LOG}
    written = statement.binds if is_only_shown else flow.written_by(statement)
    values = {name: flow.assigned_value(statement, name) for name in written}
    return witnesses | {
        name: literal_of(value, witnesses) if value else UNKNOWN for name, value in values.items()
    }


def _is_local(variable: str, function: Scope) -> bool:
    if variable == _RESULT or variable in signature(function).parameters:
        return True
    is_shared = any(use.keyword in ("nonlocal", "global") for use in function.mentioning(variable))
    return "." not in variable and not is_shared and bool(binders_of(function, variable))


def _gives_a_result(function: Scope) -> bool:
    returns = (statement for statement in function.statements if statement.keyword == "return")
    return bool(function.yields) or any(statement.node.value for statement in returns)
