"""Decides whether a test still fails after a mishap, such as a caught error or a poll's timeout.

A mishap is an edge of the control-flow graph that a healthy run does not take. The walk follows
every path from that edge to the end of the test, through the callers of a helper. On the way it
tracks the *witnesses*, which are the variables whose values show that the mishap took place. A
failure counts as noticing the mishap if it reads a witness, or if only the mishap leads to it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, NamedTuple

from reactlint.analysis import control_flow, effects, flow, verdicts, vocabulary
from reactlint.analysis.control_flow import Edge
from reactlint.analysis.effects import Effect
from reactlint.analysis.handlers import Handler, catches_error_of, expected_by
from reactlint.analysis.known_values import UNKNOWN, Values, is_empty, literal_of, value_at
from reactlint.analysis.references import references, references_from_tests
from reactlint.analysis.roles import Role, role_of
from reactlint.base import limits
from reactlint.syntax.bindings import binders_of
from reactlint.syntax.nodes import last_name
from reactlint.syntax.signature import signature
from reactlint.syntax.site import Site, arguments
from reactlint.syntax.tree import Scope, Statement

__all__ = ["Outcome", "edge_to_handler", "outcome_after", "outcome_without_error"]

_RESULT = "<result>"
"""The witness that stands for what the function returns or yields."""
_BRANCHES = ("if", "elif", "while", "for", "match")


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
    wrong_variables: Iterable[str] = (),
    *,
    instead_of: Iterable[Edge] | None = None,
    affects_product: bool = False,
    affects_later_steps: bool = False,
) -> Outcome:
    """Return how the test ends if one of the edges is taken each time that its source runs.

    `wrong_variables` then have wrong values, and so do the variables that the skipped statements
    would have set. `instead_of` gives the edges that a healthy run takes, which by default are
    the source's other edges.

    `affects_product` says that the product's work is not done, so any claim that something has
    happened may fail. `affects_later_steps` says that any later step except a stop may fail too.
    """
    edges = list(edges)
    if not edges:
        return Outcome.MAY_FAIL
    if instead_of is None:
        others = (other for edge in edges for other in control_flow.edges_from(edge.source))
        instead_of = [other for other in others if other not in edges and not other.is_error]
    only_after_mishap, skipped = _differences(edges, list(instead_of))
    start = edges[0]
    if start.is_error and role_of(start.source.scope) is not Role.TEST:
        # A helper or a fixture that is cut short leaves its work on the product undone.
        affects_product = affects_product or any(map(effects.acts, skipped - {start.source}))
    witnesses = _first_witnesses(start, skipped, wrong_variables)
    mishap = _Mishap(start.source, edges, only_after_mishap, affects_product, affects_later_steps)
    return _Walk(mishap).outcome(edges, witnesses)


def _differences(mishap: list[Edge], healthy: list[Edge]) -> tuple[set[Statement], set[Statement]]:
    """Return the statements that only the mishap leads to, and those that it skips."""
    if not healthy:
        return set(), set()
    after_mishap = control_flow.reachable_from(mishap, avoiding=healthy)
    in_healthy_run = control_flow.reachable_from(healthy, avoiding=mishap)
    return after_mishap - in_healthy_run, in_healthy_run - after_mishap


def _first_witnesses(
    start: Edge, skipped: set[Statement], wrong_variables: Iterable[str]
) -> dict[str, object]:
    """Return the variables that a mishap leaves wrong or unset, each with its value if known."""
    unfinished = skipped | {start.source} if start.is_error else skipped
    names = set(wrong_variables).union(*map(_set_by, unfinished))
    return {name: value_at(name, start.source) if start.is_error else UNKNOWN for name in names}


def outcome_without_error(handler: Handler, wrong_variables: Iterable[str] = ()) -> Outcome:
    """Return how the test ends if no call in a guarded block raises, so the handler is not run."""
    guarded = handler.guarded
    edges = _edges_leaving(handler.guard)
    if not edges:
        return Outcome.MUST_FAIL
    return outcome_after(
        edges,
        wrong_variables=set(wrong_variables).union(*map(_set_by, guarded)),
        instead_of=edge_to_handler(handler, guarded[0]),
    )


def _edges_leaving(block: Statement) -> list[Edge]:
    """Return the edges by which a block is left if no call raises, and the test has not failed."""
    inside = set(block.inside())

    def follow(edge: Edge) -> list[Edge]:
        if edge.target not in inside:
            return []
        statement = control_flow.statement_run_by(edge)
        if statement and verdicts.always_fails(statement):
            return _error_edges(statement, control_flow.error_edges(statement, edge.suspended))
        return control_flow.edges_after(edge)

    edges = control_flow.walk(control_flow.edges_into(block), follow)
    return [edge for edge in edges if edge.target not in inside]


def _error_edges(failing: Statement, candidates: list[Edge]) -> list[Edge]:
    """Return the one edge that a statement's error takes, or none if it leaves the function."""
    for edge in candidates:
        if edge.target and (
            edge.target.keyword == "finally" or catches_error_of(edge.target, failing)
        ):
            return [edge]
    return []


@dataclass(frozen=True)
class _Mishap:
    """A mishap, as seen from one function on the way to the end of the test."""

    statement: Statement
    edges: list[Edge]
    """These edges are taken again each time that their source runs."""
    consequences: set[Statement]
    """The statements that a healthy run does not reach."""
    affects_product: bool
    affects_later_steps: bool
    depth: int = 1
    """How many functions the walk has passed through."""


class _Path(NamedTuple):
    """How far one path has got, and what is known there."""

    edge: Edge
    witnesses: frozenset[tuple[str, object]]
    has_diverged: bool = False
    """This is True once a witness has decided a branch. Any later failure is due to the mishap."""
    error: Statement | None = None
    """The statement whose error is passing through a `finally` block."""


class _Walk:
    """Follows the paths from a mishap to the end of its function."""

    def __init__(self, mishap: _Mishap) -> None:
        self._mishap = mishap
        self._can_pass = False
        self._is_noticed = any(map(_checks_on_exit, flow.enclosing_contexts(mishap.statement)))

    def outcome(self, start: list[Edge], witnesses: Values) -> Outcome:
        pending = [_Path(edge, frozenset(witnesses.items())) for edge in start]
        seen = set(pending)
        while pending and not (self._can_pass and self._is_noticed):
            onward = [path for path in self._paths_after(pending.pop()) if path not in seen]
            seen.update(onward)
            pending += onward
            if limits.PATHS.is_passed_by(len(seen)):
                return Outcome.MAY_FAIL
        if not self._can_pass:
            return Outcome.MUST_FAIL
        return Outcome.MAY_FAIL if self._is_noticed else Outcome.CANNOT_FAIL

    def _paths_after(self, path: _Path) -> Iterator[_Path]:
        """Yield the paths that continue after the next statement, which may fail or pass."""
        statement, witnesses = control_flow.statement_run_by(path.edge), dict(path.witnesses)
        if path.edge.target is None:
            self._end_with(_outcomes_after_return(self._mishap, witnesses))
        elif statement is None:
            yield from self._follow(path, control_flow.edges_after(path.edge))
        elif flow.skips(statement):
            self._can_pass = True
        else:
            passes = verdicts.passes(statement, witnesses)
            notices = passes is not True and self._may_notice(statement, path)
            if notices or passes is False:
                errors = control_flow.error_edges(statement, path.edge.suspended)
                unset = witnesses | dict.fromkeys(statement.binds, UNKNOWN)
                failed = _Path(path.edge, frozenset(unset.items()), has_diverged=notices)
                yield from self._raise(failed, statement, errors)
            if passes is not False:
                yield from self._run(statement, path)

    def _may_notice(self, statement: Statement, path: _Path) -> bool:
        """Return True if a statement may fail because of the mishap."""
        mishap, witnesses = self._mishap, dict(path.witnesses)
        if statement in mishap.consequences or _reads_any(statement, witnesses):
            return True
        if Effect.CHECK in effects.effects_of(statement) and path.has_diverged:
            return True
        if mishap.affects_later_steps and verdicts.depends_on_product(statement):
            return True
        return mishap.affects_product and verdicts.claims_progress(statement, mishap.statement)

    def _run(self, statement: Statement, path: _Path) -> Iterator[_Path]:
        """Yield the paths on which a statement has run without an error."""
        witnesses = dict(path.witnesses)
        reads_a_witness = _reads_any(statement, witnesses)
        edges = [edge for edge in self._mishap.edges if edge.source is statement]
        if not edges or statement.keyword in ("if", "elif"):  # A poll's `if` may differ later.
            edges = verdicts.possible_edges(statement, path.edge.suspended, witnesses)
        if reads_a_witness or statement in self._mishap.consequences:
            witnesses |= _values_set_by(statement, witnesses)
        else:
            for name in flow.rebound_by(statement):
                witnesses.pop(name, None)
        has_diverged = path.has_diverged or (reads_a_witness and statement.keyword in _BRANCHES)
        path = path._replace(witnesses=frozenset(witnesses.items()), has_diverged=has_diverged)
        return self._follow(path, edges)

    def _follow(self, path: _Path, edges: list[Edge]) -> Iterator[_Path]:
        """Yield the paths along these edges. The end of a `finally` re-raises a pending error."""
        resumed = [edge for edge in edges if edge.is_error and edge not in self._mishap.edges]
        yield from (path._replace(edge=edge) for edge in edges if edge not in resumed)
        if resumed:
            yield from self._raise(path, path.error or resumed[0].source, resumed)

    def _raise(self, path: _Path, failing: Statement, candidates: list[Edge]) -> list[_Path]:
        edges = _error_edges(failing, candidates)
        self._is_noticed |= path.has_diverged and not edges
        return [path._replace(edge=edge, error=failing) for edge in edges]

    def _end_with(self, outcomes: Iterable[Outcome]) -> None:
        for outcome in outcomes:
            self._can_pass |= outcome is not Outcome.MUST_FAIL
            self._is_noticed |= outcome is not Outcome.CANNOT_FAIL
            if self._can_pass and self._is_noticed:
                return  # The other callers cannot change the answer.


def _outcomes_after_return(mishap: _Mishap, witnesses: Values) -> Iterable[Outcome]:
    """Return the outcomes in the callers of the function that has just ended."""
    function = mishap.statement.scope
    escaping = {name: value for name, value in witnesses.items() if not _is_local(name, function)}
    if not (escaping or mishap.affects_product) or role_of(function) is Role.TEST:
        return {Outcome.CANNOT_FAIL}
    if role_of(function) is not Role.HELPER or limits.HELPERS.is_passed_by(mishap.depth):
        return {Outcome.MAY_FAIL}
    if uses := references(function) or references_from_tests(function):
        return (_outcome_in_caller(mishap, use, escaping) for use in uses)
    # No caller was found. Only in a test file does that prove the helper unused, and a helper that
    # returns a result still expects a caller to check it.
    module = function.module
    is_unused = function.parent is module.scope and module.project.layout.is_test_file(module.path)
    gives_a_verdict = not is_empty(escaping.get(_RESULT))
    return {Outcome.CANNOT_FAIL if is_unused and not gives_a_verdict else Outcome.MAY_FAIL}


def _outcome_in_caller(mishap: _Mishap, use: Site[Any], escaping: Values) -> Outcome:
    """Return the outcome after one call of a helper, given the witnesses that escape from it."""
    call = use.called_as or use.passed_to
    if call is None:
        return Outcome.MAY_FAIL
    statement, parameters = call.statement, signature(mishap.statement.scope).parameters
    witnesses = {name: UNKNOWN for name in escaping if name != _RESULT and name not in parameters}
    if not escaping.keys().isdisjoint(parameters):
        witnesses |= {name: UNKNOWN for given in arguments(call) for name in given.variables}
    if use.path not in statement.reads or any(name.startswith("self.") for name in witnesses):
        # The method of another object keeps its witnesses in that object.
        witnesses |= dict.fromkeys(use.variables if escaping else (), UNKNOWN)
    start = control_flow.edges_from(statement)
    if _RESULT in escaping and call.stored_as and not statement.keyword:
        witnesses[call.stored_as] = escaping[_RESULT]
    elif not call.is_dropped and (_RESULT in escaping or statement.keyword):
        start = [Edge(statement, statement)]  # The rest of the statement has yet to use the result.
        witnesses |= {use.path: UNKNOWN, f"{use.path}()": escaping.get(_RESULT, UNKNOWN)}
    in_caller = replace(
        mishap, statement=statement, edges=[], consequences=set(), depth=mishap.depth + 1
    )
    return _Walk(in_caller).outcome(start, witnesses)


def _checks_on_exit(context: Site[Any]) -> bool:
    """Return True for a context manager that checks something when its block ends."""
    return bool(expected_by(context)) or last_name(context.node) in vocabulary.CHECKING


def _reads_any(statement: Statement, witnesses: Values) -> bool:
    return not statement.defines and not witnesses.keys().isdisjoint(statement.reads)


def _set_by(statement: Statement) -> frozenset[str]:
    """Return the variables that a statement assigns or records in, with the function's result."""
    is_a_result = statement.keyword == "return" and statement.node.value
    if is_a_result or statement in statement.scope.yields:
        return statement.binds | {_RESULT}
    return effects.recorded_in(statement)


def _values_set_by(statement: Statement, witnesses: Values) -> Values:
    """Return the new witnesses after a statement that the mishap has affected."""
    if statement.keyword == "return":
        result = statement.node.value
        if result is None:
            return {_RESULT: None} if _RESULT in witnesses else {}
        return {_RESULT: literal_of(Site(result, statement), witnesses)}
    only_logs = effects.effects_of(statement) == {Effect.LOG}
    names = _set_by(statement) | (frozenset() if only_logs else flow.written_by(statement))
    values = {name: flow.assigned_value(statement, name) for name in names}
    return {
        name: literal_of(value, witnesses) if value else UNKNOWN for name, value in values.items()
    }


def _is_local(variable: str, function: Scope) -> bool:
    """Return True if a variable holds nothing that is visible outside its function."""
    if "." in variable or variable in signature(function).parameters:
        return False
    is_shared = any(use.keyword in ("nonlocal", "global") for use in function.mentioning(variable))
    return not is_shared and any(
        variable in flow.rebound_by(definition) for definition in binders_of(function, variable)
    )
