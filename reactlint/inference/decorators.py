"""What a decorated function is."""

from __future__ import annotations

from typing import Any

import libcst as cst

from reactlint.inference import calls, functions, infer, marks, overloads, results
from reactlint.inference.values import UNKNOWN, Kind, Lazy, Value, already
from reactlint.syntax.signature import signature
from reactlint.syntax.site import Frame, Site
from reactlint.syntax.tree import Scope

PROPERTIES = frozenset(
    "property cached_property reify abstractproperty classproperty setter getter deleter".split()
)
CONTEXT_MANAGERS = frozenset(["contextmanager", "asynccontextmanager"])
_UNDERSTOOD = PROPERTIES.union(
    CONTEXT_MANAGERS,
    """staticmethod classmethod abstractmethod overload override final wraps coroutine fixture
    lru_cache cache deprecated no_type_check""".split(),
)
# Their decorators leave a coroutine function a coroutine function.
_TRANSPARENT_LIBRARIES = (
    "pytest", "unittest", "typing", "functools", "tenacity", "backoff", "stamina", "async_lru",
    "freezegun", "time_machine", "typeguard", "beartype", "pydantic", "opentelemetry",
    "pytest_asyncio", "typing_extensions",
)  # fmt: skip


def defined(scope: Scope, frame: Frame | None) -> Value:
    """What a `def` or `class` statement binds."""
    value = functions.undecorated(scope, frame)
    if scope.is_class or not scope.decorators:
        return value
    for line, mark in zip(scope.decorators[::-1], marks.decorators_of(scope)[::-1], strict=False):
        if (
            _UNDERSTOOD.isdisjoint(mark.names)
            and not _is_transparent(mark.value)
            and isinstance(node := line.node, cst.Decorator)
        ):
            value = _decorate(value, Site(node.decorator, line, frame))
    return value


def _is_transparent(decorator: Value) -> bool:
    return (
        decorator.kind is Kind.EXTERNAL
        and decorator.name.partition(".")[0] in _TRANSPARENT_LIBRARIES
    )


def _decorate(function: Value, site: Site[Any]) -> Value:
    """The function itself if the decorator hands it back or only forwards to it."""
    is_factory = type(site.node) is cst.Call
    decorator = infer.value_of(site.at(site.node.func) if is_factory else site)
    if decorator.kind in (Kind.EXTERNAL, Kind.CLASS):
        # As `sync_to_async` does, it may put an object with an async `__call__` in its place.
        result = calls.call_method(calls.result_of_call(decorator, None), "__call__")
        if result.kind is Kind.COROUTINE:
            return Value(Kind.CALLABLE, function.name, function.scope, already(result))
    if made := _object_made_by(site, is_factory, function):
        return made
    if is_factory and decorator.kind is Kind.FUNCTION:
        decorator = _made_by_factory(decorator, site)
    wrapper = UNKNOWN
    if decorator.kind is Kind.FUNCTION and decorator.scope:
        frame = functions.enter(decorator, None, site)
        if frame and (taken := signature(decorator.scope).positional):
            frame.arguments[taken[min(len(taken) - 1, bool(decorator.bound))]] = already(function)
            wrapper = results.from_body(decorator.scope, frame)
    if _forwards(wrapper, function):
        return function
    opaque = Value(Kind.CALLABLE, function.name, function.scope)
    if wrapper.kind is Kind.FUNCTION:
        opaque.inner = Lazy(results.result_of, wrapper, None)
    return opaque if wrapper.kind is Kind.FUNCTION else Value(name=function.name)


def _made_by_factory(factory: Value, call: Site[Any]) -> Value:
    """One that also works without parentheses then gives the function that it names."""
    frame = functions.enter(factory, call)
    made = results.from_body(factory.scope, frame)
    if made.kind is Kind.FUNCTION or factory.scope is None or frame is None:
        return made
    given = map(infer.value_of, results.returned(factory.scope, frame))
    own = [it for it in given if it.function and it.function.parent is factory.scope]
    return own[0] if len(own) == 1 else made


def _object_made_by(site: Site[Any], is_factory: bool, function: Value) -> Value | None:
    """The task, agent or command that an annotated decorator puts in a function's place."""
    call = site if is_factory else None
    maker = infer.value_of(site.at(site.node.func) if is_factory else site)
    if maker.kind is not Kind.FUNCTION or maker.scope is None:
        return None
    objects = []
    for promise in overloads.promises_of(maker, call):
        made = promise.within() if is_factory and promise.kind is Kind.CALLABLE else promise
        if made.kind is Kind.INSTANCE and made.scope and (promise is made) != is_factory:
            objects.append(made)
    if len({it.scope for it in objects}) > 1:  # One for sync functions, and one for async ones.
        is_async = bool(function.scope and function.scope.is_async)
        objects.sort(key=lambda it: _is_async_callable(it) != is_async)
    return next(iter(objects), None)


def _is_async_callable(instance: Value) -> bool:
    return calls.call_method(instance, "__call__").kind is Kind.COROUTINE


def _forwards(wrapper: Value, function: Value) -> bool:
    if wrapper.kind is Kind.UNION:  # One wrapper for sync functions and one for async ones.
        return any(_forwards(item(), function) for item in wrapper.items)
    if wrapper.kind is not Kind.FUNCTION or not (wrapper.scope and function.scope):
        return False
    if wrapper.scope is function.scope or wrapper.scope.is_async:
        return wrapper.scope.is_async == function.scope.is_async
    frame = functions.enter(wrapper, None)
    callees = [
        site.at(site.node.func) for site in results.returned(wrapper.scope, frame) if _is_call(site)
    ]
    return any(infer.value_of(callee).scope is function.scope for callee in callees)


def _is_call(site: Site[Any]) -> bool:
    return type(site.node) is cst.Call
