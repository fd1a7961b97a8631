"""Decide which statements of a `raises` block may raise the expected error."""

from typing import Any

import libcst as cst

from reactlint.api import (
    Relation,
    Scope,
    Site,
    Statement,
    binders_of,
    calls_in,
    can_fail,
    checks_in,
    claims_among,
    expected_by,
    flow,
    helper_behind,
    last_name,
    lineage,
    patch_at,
    value_of,
)

# This is the syntax that can raise each of these errors without a call.
_RAISED_BY: dict[str, tuple[type[cst.CSTNode], ...]] = {
    "AttributeError": (cst.Attribute,),
    "IndexError": (cst.Subscript,),
    "KeyError": (cst.Subscript,),
    "LookupError": (cst.Subscript,),
    "NameError": (cst.Name,),
    "TypeError": (cst.Subscript, cst.BinaryOperation),
    "ZeroDivisionError": (cst.BinaryOperation,),
}
_HARMLESS_CALLS = ("len", "isinstance", "done", "cancelled", "str")
_MOCK_ASSERTIONS = ("assert_called", "assert_awaited", "assert_not_", "assert_any_", "assert_has_")


def may_raise(statement: Statement, raises: Site[Any]) -> bool:
    """Return True unless a statement is known not to raise the error that the block expects."""
    if statement.defines or statement.does_nothing or flow.skips(statement):
        return False
    if raises.stored_as in statement.reads:
        return False  # The caught error is available only after the block.
    checks, types = checks_in(statement), expected_by(raises)
    if (
        statement.awaits
        or statement in statement.scope.yields
        or (checks and "AssertionError" in types)
    ):
        return True
    if not (checks or statement.keyword in ("assert", "if", "elif", "else")):
        assigns_a_literal = statement.binds and not statement.reads and not calls_in(statement)
        return not assigns_a_literal
    if needs_the_block([statement], raises.statement) and _may_evaluate_a_result(statement):
        return True
    return _runs_code(statement) or _has_syntax_that_raises(statement, types)


def may_raise_on_exit(context: Site[Any]) -> bool:
    """Return False for a patch and for `caplog.at_level`, whose exits only restore a value."""
    is_a_patch = type(context.node) is cst.Call and patch_at(context)
    return not is_a_patch and last_name(context.node) != "at_level"


def needs_the_block(statements: list[Statement], block: Statement) -> bool:
    """Return True if the statements use a variable that the rest of the block assigns."""
    others = (statement for statement in block.inside() if statement not in statements)
    assigned = frozenset[str]().union(*map(flow.rebound_by, others))
    return any(not assigned.isdisjoint(statement.reads) for statement in statements)


def _may_evaluate_a_result(statement: Statement) -> bool:
    """Return True for `len(rows)`, `assert reply.text` or `a == b`, as a result may be lazy."""
    if not all(map(_only_asserts, calls_in(statement))):
        return True
    return any(
        all(type(side.node) is cst.Name and not side.is_literal for side in claim.sides)
        if claim.other and claim.relation is not Relation.IN
        else type(claim.subject.node) is cst.Attribute and claim.relation is Relation.TRUE
        for claim in claims_among([statement])
    )


def _only_asserts(call: Site[cst.Call]) -> bool:
    """Return True for an assertion of unittest or of a mock, `pytest.fail` and `isinstance`."""
    path, name = call.at(call.node.func).path, last_name(call.node)
    is_unittests = path.startswith("self.assert") and not helper_behind(call.at(call.node.func))
    return is_unittests or name in ("fail", "isinstance") or name.startswith(_MOCK_ASSERTIONS)


def _runs_code(statement: Statement) -> bool:
    """Return True if an assertion or an `if` calls the product, or a property that raises."""
    for call in calls_in(statement):
        name = last_name(call.node)
        if not (_only_asserts(call) or name in _HARMLESS_CALLS or name.startswith("is_")):
            return True
    lookups = (lookup for lookup in Site.of(statement).find(cst.Attribute) if not lookup.called_as)
    methods = (_method(lookup.at(lookup.node.value), lookup.node.attr.value) for lookup in lookups)
    truths = (claim.subject for claim in claims_among([statement]) if not claim.other)
    properties = (method for method in methods if method and method.decorators)
    has_a_raising_property = any(can_fail(getter.statements) for getter in properties)
    return has_a_raising_property or any(_method(subject, "__bool__") for subject in truths)


def _method(owner: Site[Any], name: str) -> Scope | None:
    cls = value_of(owner).scope
    classes = (base.scope for base in lineage(cls) if base.scope) if cls and cls.is_class else ()
    return next((binder.defines for base in classes for binder in binders_of(base, name)), None)


def _has_syntax_that_raises(statement: Statement, types: frozenset[str]) -> bool:
    """Return True for `prices["jam"]` under `raises(KeyError)`, and the like."""
    is_an_ordering = any(claim.relation.direction for claim in claims_among([statement]))
    kinds = (kind for name in types for kind in _RAISED_BY.get(name, ()))
    parts = (part for kind in kinds for part in Site.of(statement).find(kind))
    # Neither pytest's `caplog` nor the object that asserts can lack an attribute.
    return (is_an_ordering and "TypeError" in types) or any(
        not part.called_as and not part.path.startswith("caplog.") for part in parts
    )
