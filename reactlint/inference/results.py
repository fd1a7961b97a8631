"""Infers the result of calling a function of the project. Its body overrides its annotation."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.base import limits
from reactlint.base.query import query
from reactlint.inference import calls, decorators, functions, infer, marks, overloads
from reactlint.inference.values import NONE, UNKNOWN, Kind, Lazy, Value, first_known, merge
from reactlint.syntax.blocks import always_leaves
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Frame, Site, calls_in
from reactlint.syntax.tree import Scope, Statement

_STARTING_CALLS = (
    "Future",
    "create_future",
    "create_task",
    "ensure_future",
    "gather",
    "wrap_future",
)
# Types that exist only in stub packages say less than the calls that made the value.
_STUB_ONLY = ("mypy_boto3", "types_boto3", "types_aiobotocore")
_NEED_AWAITING = (Kind.COROUTINE, Kind.FUTURE, Kind.DUAL)


def result_of(function: Value, call: Site[Any] | None, site: Site[Any] | None = None) -> Value:
    """Return the result of calling a function, which is a coroutine for an `async def`."""
    scope = function.scope
    assert scope
    applied = marks.decorators_of(scope) if scope.decorators else []
    outcome = Lazy(_outcome, function, call, site)
    for mark in applied:
        if (mark.name.rpartition(".")[2] or mark.spelling) == "coroutine" and (
            decorators.is_understood(mark)
        ):
            is_eager = mark.name.startswith("tornado.")
            return Value(Kind.FUTURE if is_eager else Kind.COROUTINE, function.name, scope)
        if not decorators.CONTEXT_MANAGERS.isdisjoint(mark.names):
            return Value(Kind.CONTEXT, inner=Lazy(lambda: outcome().within()))
    if scope.is_async and not scope.yields:
        return Value(Kind.COROUTINE, function.name, scope, outcome)
    return _outcome(function, call, site)


def _outcome(function: Value, call: Site[Any] | None, site: Site[Any] | None) -> Value:
    """Return the value that a function's body returns, from the body and the annotation."""
    scope = function.scope
    assert scope
    actual = Lazy(lambda: from_body(scope, functions.enter(function, call, site)))
    declared = Lazy(overloads.declared_for, function, call)
    if scope.module.project.is_test_code(scope.module.path):
        return body_first(actual(), declared)
    promise = declared()
    if promise.kind in _NEED_AWAITING:
        return _awaitable(function, promise)
    # Dual-mode APIs are often annotated for their sync mode only.
    says_none = promise.kind is Kind.NONE and overloads.declared_result(scope).kind is Kind.NONE
    if not promise.is_known or (says_none and any(map(_returns_a_call, scope.statements))):
        return actual()
    if promise.kind is Kind.CALLABLE:
        promise = Value(Kind.CALLABLE, inner=Lazy(_result_of_either, actual, promise))
    return _with_lazy_body(promise, actual)


def body_first(found: Value, declared: Lazy) -> Value:
    """Return the body's value, or the declared one if the body says little.

    The body comes first because a fake is often annotated as the real class.
    """
    if found.kind is Kind.GENERATOR:
        items = Lazy(first_known, found.within, lambda: declared().within())
        return Value(found.kind, found.name, inner=items)
    says_little = found.kind in (Kind.UNKNOWN, Kind.NONE) or found.name == "asyncio.Future"
    promise = declared() if says_little else found
    is_broken = found.kind is Kind.NONE and promise.is_awaitable
    return (
        promise
        if promise.is_known and not (is_broken or promise.name.startswith(_STUB_ONLY))
        else found
    )


def _awaitable(function: Value, promise: Value) -> Value:
    """Return a declared awaitable, corrected by the body, which may start it or return none."""
    scope = function.scope
    assert scope
    found = _usual_return(*functions.generalised(function))
    if (
        found.kind in (Kind.NONE, Kind.PLAIN, Kind.FUNCTION, Kind.COLLECTION)
        and promise.kind is not Kind.DUAL
    ):
        return found
    is_decided = found.kind in (Kind.COROUTINE, Kind.FUTURE) and promise.kind is Kind.DUAL
    if found.kind is Kind.TASK or is_decided:
        return Value(found.kind, found.name, inner=Lazy(first_known, promise.within, found.within))
    kind = promise.kind
    is_eager = found.kind is Kind.FUTURE or (found.kind is not kind and starts_a_task(scope))
    awaitable = Value(
        Kind.FUTURE if kind is Kind.COROUTINE and is_eager else kind,
        function.name,
        scope,
        promise.inner,
    )
    awaitable.optional = promise.optional
    return awaitable


def _result_of_either(actual: Lazy, promise: Value) -> Value:
    """Return the result of a returned function, which may be sync though declared async."""
    promised = promise.within()
    real = actual() if promised.is_awaitable else UNKNOWN
    found = (
        calls.result_of_call(real, None) if real.kind in (Kind.FUNCTION, Kind.CALLABLE) else UNKNOWN
    )
    return found if found.is_known or real.kind is Kind.FUNCTION else promised


def _with_lazy_body(promise: Value, actual: Lazy) -> Value:
    """Return a declared value whose function body is read only if a finding depends on it."""
    result = promise.copy()
    if promise.kind in (Kind.INSTANCE, Kind.CALLABLE):
        result.actual = actual
    elif promise.kind is Kind.GENERATOR:
        result.inner = Lazy(
            lambda: _with_lazy_body(promise.within(), Lazy(lambda: actual().within()))
        )
    return result


def usual_result(function: Value) -> Value:
    """Return what a call gives for this class of receiver, with unknown arguments."""
    return _usual_result(*functions.generalised(function))


@query(on_cycle=UNKNOWN)
def _usual_result(cls: Scope, function: Scope, receiver: Kind | None) -> Value:
    return result_of(functions.general(cls, function, receiver), None)


@query(on_cycle=UNKNOWN)
def _usual_return(cls: Scope, function: Scope, receiver: Kind | None) -> Value:
    return from_body(function, functions.general_frame(cls, function, receiver))


def _returns_a_call(statement: Statement) -> bool:
    may_be = statement.keyword == "return" and statement.code.endswith(")")
    return may_be and type(getattr(statement.node, "value", None)) is cst.Call


@query(on_cycle=False)
def starts_a_task(function: Scope) -> bool:
    """Return True if a function makes a future or a task, so its result is already under way."""
    statements = (statement for name in _STARTING_CALLS for statement in function.mentioning(name))
    return any(
        last_name(call.node) in _STARTING_CALLS
        for statement in statements
        for call in calls_in(statement)
    )


def from_body(function: Scope | None, frame: Frame | None) -> Value:
    """Return the value that a function returns or yields, from its statements alone."""
    if frame is None or function is None:
        return UNKNOWN
    if function.yields:
        label = "async" if function.is_async else ""
        return Value(Kind.GENERATOR, label, inner=Lazy(lambda: _merged(_yielded(function, frame))))
    # A stub or an abstract method says nothing of what its overrides return.
    if all(
        statement.keyword == "raise" or statement.does_nothing for statement in function.statements
    ):
        return UNKNOWN
    found = _merged(returned(function, frame))
    return merge([found, NONE]) if found.is_awaitable and _may_return_none(function) else found


def _may_return_none(function: Scope) -> bool:
    assert function.header
    bare = (
        statement
        for statement in function.statements
        if statement.keyword == "return" and not statement.node.value
    )
    return any(bare) or not always_leaves(function.header)


def _merged(sites: Iterator[Site[Any]]) -> Value:
    found = list(sites)
    if limits.RETURNS.is_passed_by(len(found)):
        return UNKNOWN
    return merge(map(infer.value_of, found)) if found else NONE


def returned(function: Scope, frame: Frame | None) -> Iterator[Site[Any]]:
    """Yield the expression of each `return` statement in a function."""
    for statement in function.statements:
        if (
            statement.keyword == "return"
            and type(statement.node) is cst.Return
            and statement.node.value
        ):
            yield Site(statement.node.value, statement, frame)


def _yielded(function: Scope, frame: Frame | None) -> Iterator[Site[Any]]:
    for statement in function.yields:
        yield from (
            Site(node.value, statement, frame)
            for node in statement.tree.find(cst.Yield)
            if node.value
        )
