"""Infers a call's result from annotations, by choosing an overload and solving type variables."""

from __future__ import annotations

from functools import partial
from typing import Any

import libcst as cst

from reactlint.base.query import query
from reactlint.inference import annotations as types
from reactlint.inference import calls, infer, marks, naming, parameters
from reactlint.inference.values import UNKNOWN, Kind, Value, merge
from reactlint.syntax.bindings import bindings
from reactlint.syntax.nodes import NOT_CONSTANT, last_name
from reactlint.syntax.signature import return_annotation, signature
from reactlint.syntax.site import Site
from reactlint.syntax.tree import Scope


def versions_of(function: Scope) -> list[Scope]:
    """Return every definition of a function's name in its scope, in order."""
    binders = bindings(function.parent).get(function.name, []) if function.parent else []
    return [binder.defines for binder in binders if binder.defines] or [function]


@query(on_cycle=[])
def _overloads(function: Scope) -> list[Scope]:
    versions = versions_of(function)
    return (
        [version for version in versions if "overload" in marks.decorator_names(version)]
        if versions[1:]
        else []
    )


@query(on_cycle=UNKNOWN)
def declared_result(function: Scope) -> Value:
    annotation = return_annotation(function)
    return types.promised(annotation) if annotation else UNKNOWN


def declared_for(function: Value, call: Site[Any] | None) -> Value:
    """Return the declared result of a call, from the overloads that fit its arguments."""
    scope = function.scope
    assert scope
    fitting = [version for version in _overloads(scope) if call and _fits(version, function, call)]
    is_a_stub = "overload" in marks.decorator_names(scope)
    versions = fitting if len(fitting) == 1 else (fitting or _overloads(scope)) if is_a_stub else []
    return merge(
        types.specialise(
            declared_result(version), function.bound, partial(_solve, version, function, call)
        )
        for version in versions or [scope]
    )


def promises_of(function: Value, call: Site[Any] | None) -> list[Value]:
    """Return the declared result of each overload that may fit a call."""
    assert function.scope
    versions = _overloads(function.scope) or [function.scope]
    return [
        declared_result(version)
        for version in versions
        if call is None or _fits(version, function, call)
    ]


def _annotated_arguments(
    version: Scope, function: Value, call: Site[Any]
) -> list[tuple[Site[Any], Site[Any]]]:
    given = parameters.match_arguments(version, function.bound is not None, call).by_name
    named = signature(version).parameters
    pairs = ((named[name].annotation, site) for name, site in given.items() if name in named)
    return [(annotation, site) for annotation, site in pairs if annotation]


def _fits(version: Scope, function: Value, call: Site[Any]) -> bool:
    """Return False only if the arguments visibly rule an overload out."""
    can_bind = parameters.match_arguments(version, function.bound is not None, call).can_bind
    return can_bind and all(
        _accepts(*pair) for pair in _annotated_arguments(version, function, call)
    )


def _accepts(annotation: Site[Any], given: Site[Any]) -> bool:
    """Return False only if an argument visibly does not fit an annotation."""
    form, literal = _form_of(annotation), naming.constant(given)
    if form == "Literal" and literal is not NOT_CONSTANT:
        allowed = list(map(naming.constant, types.type_arguments(annotation)))
        return literal in allowed or NOT_CONSTANT in allowed
    if form in ("type", "Type"):
        return literal is NOT_CONSTANT
    is_a_definition = infer.value_of(given).kind in (Kind.CLASS, Kind.FUNCTION)
    return not (is_a_definition and annotation.path in ("str", "int", "float", "bytes", "bool"))


def _form_of(annotation: Site[Any]) -> str:
    return last_name(annotation.node.value) if type(annotation.node) is cst.Subscript else ""


def _solve(version: Scope, function: Value, call: Site[Any] | None, variable: str) -> Value:
    """Return what a type variable stands for, going by the arguments that mention it."""

    def is_the_variable(value: Value) -> bool:
        return value.kind is Kind.TYPE_VARIABLE and value.name == variable

    for annotation, site in _annotated_arguments(version, function, call) if call else ():
        wanted = types.promised(annotation)
        if _form_of(annotation) in ("type", "Type"):
            if any(
                is_the_variable(types.promised(given)) for given in types.type_arguments(annotation)
            ):
                return calls.result_of_call(infer.value_of(site), None)
        elif is_the_variable(wanted):
            return infer.value_of(site)
        elif wanted.kind is Kind.CALLABLE and is_the_variable(wanted.within()):
            return calls.result_of_call(infer.value_of(site), None)
        elif wanted.kind is Kind.COROUTINE and is_the_variable(wanted.within()):
            return infer.awaited(infer.value_of(site))
    return UNKNOWN
