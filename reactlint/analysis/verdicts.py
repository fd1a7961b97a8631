"""Decides what one statement does when some values are known: pass, fail, or take a branch."""

from typing import Any

import libcst as cst

from reactlint.analysis import changes, control_flow, effects
from reactlint.analysis.assertions import Style, checks_in
from reactlint.analysis.claims import Claim, claims_in
from reactlint.analysis.control_flow import Edge, Suspended
from reactlint.analysis.effects import Effect
from reactlint.analysis.known_values import UNBOUND, Values, all_hold, is_empty, literal_of
from reactlint.analysis.polls import Poll
from reactlint.analysis.roles import in_cleanup
from reactlint.syntax.blocks import LOOPS, is_always_entered
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site, calls_in
from reactlint.syntax.tree import Statement


def always_fails(statement: Statement) -> bool:
    """Return True for `raise`, `pytest.fail()`, `assert False` and the like."""
    return statement.keyword == "raise" or any(
        check.style is Style.FAIL for check in checks_in(statement)
    )


def passes(statement: Statement, values: Values) -> bool | None:
    """Return True if a statement cannot fail with these values, False if it must, or else None."""
    if statement.defines:
        return True
    if always_fails(statement) or any(values.get(name) is UNBOUND for name in statement.reads):
        return False
    if statement.keyword in LOOPS:
        return None if _may_not_end(statement) else True
    if Effect.CHECK in effects.effects_of(statement):
        claims = _claims_of(statement)
        verdict = all_hold(claims, values)
        if all(claim.subject.statement is statement for claim in claims):
            return verdict
        # A helper need not reach each of its checks, and may do more than check.
        if verdict is False and all(_is_always_reached(claim.subject) for claim in claims):
            return False
        return True if verdict and not depends_on_product(statement) else None
    return None if depends_on_product(statement) or _may_raise_on_value(statement, values) else True


def depends_on_product(statement: Statement) -> bool:
    """Return True if a statement depends on the product: it acts, waits or indexes a value.

    Stopping the product and cleaning up do not count, because they work in any state.
    """
    if always_fails(statement):
        return False  # Its calls only make the error.
    takes_an_item = "[" in statement.code and bool(Site.of(statement).find(cst.Subscript))
    is_tidying = effects.stops(statement) or in_cleanup(statement)
    return (takes_an_item or effects.does_something(statement)) and not is_tidying


def claims_progress(statement: Statement, since: Statement) -> bool:
    """Return True if a check may fail because the product has done nothing since a statement."""
    if Effect.CHECK not in effects.effects_of(statement):
        return False
    claims = _claims_of(statement)
    return not claims or any(
        not claim.says_nothing_is_there or changes.expects_a_change(claim, since)
        for claim in claims
    )


def possible_edges(statement: Statement, suspended: Suspended, values: Values) -> list[Edge]:
    """Return the edges out of a statement, without a branch that the values rule out."""
    is_entered = None
    if isinstance(statement.node, cst.If | cst.While):
        is_entered = all_hold(claims_in(Site(statement.node.test, statement)), values)
    elif isinstance(statement.node, cst.For):
        has_no_items = is_empty(literal_of(Site(statement.node.iter, statement), values))
        is_entered = False if has_no_items else None
    if is_entered is None:
        return control_flow.edges_from(statement, suspended)
    choose = control_flow.edges_into if is_entered else control_flow.edges_around
    return choose(statement, suspended)


def _is_always_reached(site: Site[Any]) -> bool:
    """Return True if a site in a helper is reached whenever the test calls that helper."""
    if site.frame is None or site.frame.call is None:
        return True
    is_guarded = any(site.statement.ancestors())
    entry = control_flow.entry_of(site.scope)
    is_reached = control_flow.on_every_path(entry, lambda other: other is site.statement)
    return is_reached and not is_guarded and _is_always_reached(site.frame.call)


def _may_not_end(loop: Statement) -> bool:
    """Return True if a loop's header calls the product, or waits for it without a limit."""
    if loop.is_async or any(map(effects.does_something, calls_in(loop))):
        return True
    return loop.keyword == "while" and not (is_always_entered(loop) or Poll(loop).is_bounded)


def _claims_of(statement: Statement) -> list[Claim]:
    """Return what must hold for a check to pass. `if jammed: raise` claims `not jammed`."""
    if isinstance(statement.node, cst.Assert) and not always_fails(statement):
        return claims_in(Site(statement.node.test, statement))
    branch = statement.parent
    if always_fails(statement) and branch and isinstance(branch.node, cst.If):
        return claims_in(Site(branch.node.test, branch), negated=True)
    return [
        claim for action in effects.actions_in(statement) for claim in effects.claims_of(action)
    ]


def _may_raise_on_value(statement: Statement, values: Values) -> bool:
    """Return True if a statement takes a task's result, or an attribute of a value that is None."""
    if values.keys().isdisjoint(statement.reads):
        return False
    if any(last_name(call.node) in ("result", "exception") for call in calls_in(statement)):
        return True
    owners = (lookup.at(lookup.node.value) for lookup in Site.of(statement).find(cst.Attribute))
    return any(literal_of(owner, values) is None for owner in owners)
