"""A project's own helpers that poll a callable, and fail if it does not succeed in time."""

from collections.abc import Iterator
from typing import NamedTuple

import libcst as cst

from reactlint.analysis import effects, flow, vocabulary
from reactlint.analysis.claims import Relation, claims_in
from reactlint.analysis.deadlines import has_deadline
from reactlint.analysis.effects import Effect
from reactlint.analysis.handlers import Handler
from reactlint.analysis.outcomes import Outcome, edge_to_handler, outcome_after
from reactlint.analysis.polls import Poll, poll_at
from reactlint.base.query import query
from reactlint.inference import constant, value_of
from reactlint.inference.collection import is_fixture
from reactlint.inference.modules import conftests_of
from reactlint.inference.names import global_value
from reactlint.syntax.bindings import bindings
from reactlint.syntax.nodes import last_name
from reactlint.syntax.signature import signature
from reactlint.syntax.site import Site, calls_in
from reactlint.syntax.tree import Module, Scope, Statement

# The seconds that a helper is trusted to wait if it has no parameter `timeout`.
_ASSUMED_TIMEOUT = 1


class OwnWait(NamedTuple):
    """How to call a project's helper."""

    name: str
    needs_a_timeout: bool
    """Whether its parameter `timeout` has no default, or one that is too short."""


class _Helper(NamedTuple):
    name: str
    """The name that tests use: that of the function, or of the fixture that gives it."""
    function: Scope
    poll: Poll
    probe: Site[cst.Call]
    """The call of the callable that it is given."""


def own_polling_helper(module: Module, is_async: bool) -> str:
    """Return the name of such a helper in a module or its `conftest.py` files, if there is one."""
    return next((helper.name for helper in _helpers_for(module, is_async)), "")


def own_wait_for_a_condition(statement: Statement, seconds: float) -> OwnWait | None:
    """Return a helper that a statement can call to wait at least so long for a true value."""
    for helper in _helpers_for(statement.module, statement.scope.is_async):
        name = Site.of_path(helper.name, statement)
        function = value_of(name).function if name else None
        if function is None or not function.is_same_as(helper.function):
            continue  # The module does not import it, or the test does not request it.
        timeout = signature(helper.function).parameters.get("timeout")
        if _takes_a_condition(helper) and (timeout or seconds <= _ASSUMED_TIMEOUT):
            default = constant(timeout.default) if timeout else _ASSUMED_TIMEOUT
            is_long_enough = isinstance(default, int | float) and default >= seconds
            return OwnWait(helper.name, needs_a_timeout=not is_long_enough)
    return None


def _helpers_for(module: Module, is_async: bool) -> Iterator[_Helper]:
    for home in (module, *conftests_of(module)):
        yield from (helper for helper in _helpers_in(home) if helper.function.is_async == is_async)


@query(on_cycle=[])
def _helpers_in(home: Module) -> list[_Helper]:
    helpers: list[_Helper] = []
    for name in bindings(home.scope):
        is_named_so = name in vocabulary.WAITING or name in vocabulary.POLLING
        value = global_value(home, name) if is_named_so and not name.startswith("test") else None
        if value and value.function:
            outer = value.function
            for function in _nested_functions(outer) if is_fixture(outer) else [outer]:
                helpers += _as_helper(name, function)
    return [helper for helper in helpers if _fails_on_timeout(helper)]


def _nested_functions(function: Scope) -> list[Scope]:
    return [header.defines for header in function.statements if header.defines]


def _as_helper(name: str, function: Scope) -> Iterator[_Helper]:
    """Yield a function once for each place where it polls a callable that it is given."""
    scopes = (function, *_nested_functions(function))
    for poll in filter(None, (poll_at(loop) for scope in scopes for loop in scope.statements)):
        for call in (call for step in (poll.loop, *poll.loop.inside()) for call in calls_in(step)):
            if call.at(call.node.func).path in signature(function).parameters:
                yield _Helper(name, function, poll, call)


def _fails_on_timeout(helper: _Helper) -> bool:
    """Return True if the helper itself fails when time runs out, whatever its caller then does."""
    poll, loop = helper.poll, helper.poll.loop
    if not poll.is_bounded and not has_deadline(Site.of(loop)):
        return False
    edges = list(poll.timeout_edges)
    for block in (*helper.function.statements, *loop.ancestors()):
        # A deadline ends the poll with an error, which the helper may catch or move on from.
        if any("move_on" in last_name(context.node) for context in flow.with_items(block)):
            edges += flow.edges_past(block)
        for handler in Handler.of(block) if not loop.contains(block) else ():
            edges += edge_to_handler(handler, block.body[-1])
    about = frozenset[str]().union(*(condition.reads for condition in poll.conditions))
    return all(
        flow.on_every_path([edge], lambda step: Effect.CHECK in effects.effects_of(step))
        and outcome_after([edge], about) is not Outcome.CANNOT_FAIL
        for edge in edges
    )


def _takes_a_condition(helper: _Helper) -> bool:
    """Return True if a helper needs only a plain callable, and ends when that gives true."""
    first, *others = signature(helper.function).parameters.values()
    probe = helper.probe
    if probe.at(probe.node.func).path != first.name or not first.is_positional:
        return False
    if probe.is_awaited or probe.node.args:
        return False
    if not all(other.has_default or other.star or other.name == "timeout" for other in others):
        return False
    return any(
        claim.relation is Relation.TRUE
        and (claim.subject == probe or (probe.stored_as and claim.subject.path == probe.stored_as))
        for header in helper.poll.conditions
        for claim in claims_in(Site(header.node.test, header), negated=header.keyword == "while")
    )
