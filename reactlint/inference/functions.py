"""Functions of the project: entering them, and what calling them gives."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import libcst as cst

from reactlint.base.query import query
from reactlint.inference import annotations as types
from reactlint.inference import decorators, infer, marks, members, modules, parameters
from reactlint.inference.values import NONE, UNKNOWN, Kind, Lazy, Value, first_known, merge
from reactlint.syntax.bindings import bindings
from reactlint.syntax.nodes import last_name
from reactlint.syntax.signature import return_annotation
from reactlint.syntax.site import Frame, Site, calls_in
from reactlint.syntax.tree import Scope, Statement

_FUTURE_MAKERS = ("Future", "create_future", "ensure_future", "wrap_future")
_MAX_CALL_DEPTH = 5
_MAX_RETURNS = 8
# Types that exist only in stub packages say less than the calls that made the value.
_STUB_ONLY = ("mypy_boto3", "types_boto3", "types_aiobotocore")


def full_name(scope: Scope) -> str:
    return f"{modules.module_name(scope.module.project, scope.module.path)}.{scope.dotted_name}"


def undecorated(scope: Scope, frame: Frame | None = None) -> Value:
    value = Value(Kind.CLASS if scope.is_class else Kind.FUNCTION, full_name(scope), scope)
    value.frame = frame
    return value


def bind(function: Value, owner: Value, name: str, site: Site[Any] | None) -> Value:
    """A function that is looked up on a class or an instance."""
    assert function.scope
    method, applied = (
        function.reached(site, owner, name),
        marks.decorator_names(function.scope),
    )
    if function.bound or "staticmethod" in applied:
        return method
    if "classmethod" in applied:
        method.bound = Value(Kind.CLASS, owner.name, owner.scope)
    elif owner.kind is Kind.INSTANCE:
        method.bound = owner
    if decorators.PROPERTIES.isdisjoint(applied):
        return method
    method.scope = _overloads(function.scope)[0]
    value = result_of(method, None, site) if owner.kind is Kind.INSTANCE else UNKNOWN
    if value.base and value.kind is not Kind.COROUTINE:
        return value
    return value.reached(site, owner, name)


def _overloads(function: Scope) -> list[Scope]:
    binders = bindings(function.parent).get(function.name, []) if function.parent else []
    return [binder.defines for binder in binders if binder.defines] or [function]


def enter(function: Value, call: Site[Any] | None, site: Site[Any] | None = None) -> Frame | None:
    """The frame of one call, or None where calls are already followed deep enough."""
    outer_frames = (*(it.frame for it in (call, site) if it), function.frame)
    depth = 1 + max(frame.depth if frame else 0 for frame in outer_frames)
    if depth > _MAX_CALL_DEPTH or function.scope is None:
        return None
    frame = Frame(function.scope, call, function.frame, depth)
    parameters.pass_arguments(frame, function.bound)
    return frame


def enter_method(method: Scope, owner: Value) -> Frame | None:
    """The frame in which a method has run on `owner`. Only a constructor's arguments are known."""
    is_constructed = owner.step == "()" and owner.base and owner.base.kind is Kind.CLASS
    call = owner.site if method.name == "__init__" and is_constructed else None
    if call and (frame := _construction(call, owner, method)):
        return frame
    return _general_frame(owner.scope, method, owner.kind) if owner.scope else None


@query(on_cycle=None)
def _construction(call: Site[Any], instance: Value, method: Scope) -> Frame | None:
    initialiser = members.member(instance, "__init__")
    frame = enter(initialiser, call) if initialiser.bound else None
    while frame and frame.scope is not method:
        frame = _enter_super_init(frame)
    return frame


@query()
def _general_frame(home: Scope, function: Scope, receiver: Kind | None) -> Frame | None:
    return enter(_general(home, function, receiver), None)


def _enter_super_init(frame: Frame) -> Frame | None:
    for statement in frame.scope.mentioning("__init__"):
        for node in statement.tree.find(cst.Call):
            call = Site(node, statement, frame)
            parent = infer.value_of(call.at(node.func))
            if parent.kind is Kind.FUNCTION and parent.step == "__init__" and parent.bound:
                return enter(parent, call)
    return None


def result_of(function: Value, call: Site[Any] | None, site: Site[Any] | None = None) -> Value:
    scope = function.scope
    assert scope
    applied = marks.decorator_names(scope)

    def outcome() -> Value:
        return _outcome(function, call, site)

    if "coroutine" in applied:
        is_tornado = any(it.name.startswith("tornado.") for it in marks.decorators_of(scope))
        return Value(Kind.FUTURE if is_tornado else Kind.COROUTINE, function.name, scope)
    if not decorators.CONTEXT_MANAGERS.isdisjoint(applied):
        return Value(Kind.CONTEXT, inner=Lazy(lambda: outcome().within()))
    if scope.is_async and not scope.yields:
        return Value(Kind.COROUTINE, function.name, scope, Lazy(outcome))
    return outcome()


def _outcome(function: Value, call: Site[Any] | None, site: Site[Any] | None) -> Value:
    """What the function returns, by its annotation or by its body."""
    scope = function.scope
    assert scope

    def declared() -> Value:
        versions = _overloads(scope) if "overload" in marks.decorator_names(scope) else [scope]
        return types.specialise(merge(map(declared_result, versions)), function.bound)

    def actual() -> Value:
        return from_body(function, enter(function, call, site))

    if scope.module.project.is_test_code(scope.module.path):
        # Test doubles are often annotated as the thing that they stand in for.
        found = actual()
        says_little = found.kind in (Kind.UNKNOWN, Kind.NONE) or found.name == "asyncio.Future"
        promise = declared() if says_little else found
        if found.kind is Kind.GENERATOR:
            return Value(
                found.kind, found.name, inner=_either(found.within, lambda: declared().within())
            )
        return promise if promise.is_known and not promise.name.startswith(_STUB_ONLY) else found
    promise = declared()
    if promise.kind in (Kind.COROUTINE, Kind.FUTURE, Kind.DUAL):
        found = _usual_return(*_generalised(function))
        is_decided = found.kind in (Kind.COROUTINE, Kind.FUTURE) and promise.kind is Kind.DUAL
        if found.kind is Kind.TASK or is_decided:
            return Value(found.kind, found.name, inner=_either(promise.within, found.within))
        kind = promise.kind
        is_eager = found.kind is Kind.FUTURE or (found.kind is not kind and makes_a_future(scope))
        if kind is Kind.COROUTINE and is_eager:
            kind = Kind.FUTURE
        awaitable = Value(kind, function.name, scope, promise.inner)
        awaitable.optional = promise.optional
        return awaitable
    if promise.kind is Kind.NONE and any(_returns_a_call(line) for line in scope.statements):
        return actual()  # Dual-mode APIs are often annotated for their sync mode only.
    return promise if promise.is_known else actual()


def usual_result(function: Value) -> Value:
    """What a call gives for this class of receiver, where nothing is known of its arguments."""
    return _usual_result(*_generalised(function))


@query(on_cycle=UNKNOWN)
def _usual_result(home: Scope, function: Scope, receiver: Kind | None) -> Value:
    return result_of(_general(home, function, receiver), None)


@query(on_cycle=UNKNOWN)
def _usual_return(home: Scope, function: Scope, receiver: Kind | None) -> Value:
    return from_body(undecorated(function), _general_frame(home, function, receiver))


def _generalised(function: Value) -> tuple[Scope, Scope, Kind | None]:
    """Answers live with the receiver's class, which may be the linted file's own."""
    scope, bound = function.scope, function.bound
    assert scope
    return (bound.scope, scope, bound.kind) if bound and bound.scope else (scope, scope, None)


def _general(home: Scope, function: Scope, receiver: Kind | None) -> Value:
    general = undecorated(function)
    general.bound = Value(receiver, full_name(home), home) if receiver else None
    return general


def _returns_a_call(statement: Statement) -> bool:
    may_be = statement.keyword == "return" and statement.code.endswith(")")
    return may_be and type(getattr(statement.node, "value", None)) is cst.Call


@query(on_cycle=False)
def makes_a_future(function: Scope) -> bool:
    """It sets the work going itself, and hands out something that can be waited on."""
    lines = (line for name in _FUTURE_MAKERS for line in function.mentioning(name))
    return any(last_name(call.node) in _FUTURE_MAKERS for line in lines for call in calls_in(line))


def _either(*ways: Callable[[], Value]) -> Lazy:
    return Lazy(first_known, *ways)


@query(on_cycle=UNKNOWN)
def declared_result(function: Scope) -> Value:
    annotation = return_annotation(function)
    return types.promised(annotation) if annotation else UNKNOWN


def from_body(function: Value, frame: Frame | None) -> Value:
    scope = function.scope
    if frame is None or scope is None:
        return UNKNOWN
    if scope.yields:
        label = "async" if scope.is_async else ""
        return Value(Kind.GENERATOR, label, inner=Lazy(lambda: _merged(_yielded(scope, frame))))
    if _is_placeholder(scope):
        return UNKNOWN
    return _merged(returned(scope, frame))


def _merged(sites: Iterator[Site[Any]]) -> Value:
    found = list(sites)
    if len(found) > _MAX_RETURNS:
        return UNKNOWN
    return merge(map(infer.value_of, found)) if found else NONE


def _is_placeholder(function: Scope) -> bool:
    """A stub or an abstract method says nothing of what its overrides return."""
    return all(line.keyword == "raise" or line.does_nothing for line in function.statements)


def returned(function: Scope, frame: Frame | None) -> Iterator[Site[Any]]:
    for statement in function.statements:
        if statement.keyword == "return":
            node = statement.node
            if isinstance(node, cst.Return) and node.value:
                yield Site(node.value, statement, frame)


def _yielded(function: Scope, frame: Frame | None) -> Iterator[Site[Any]]:
    for statement in function.yields:
        for node in statement.tree.find(cst.Yield):
            if node.value:
                yield Site(node.value, statement, frame)
