"""Infers what a function becomes once its decorators are applied."""

from __future__ import annotations

from typing import Any

import libcst as cst

from reactlint.inference import calls, functions, infer, marks, naming, overloads, results
from reactlint.inference.values import UNKNOWN, Kind, Lazy, Value, already
from reactlint.syntax.signature import signature
from reactlint.syntax.site import Frame, Site
from reactlint.syntax.tree import Scope

PROPERTIES = frozenset(
    "property cached_property reify abstractproperty classproperty setter getter deleter".split()
)
CONTEXT_MANAGERS = frozenset(["contextmanager", "asynccontextmanager"])
# These are known by their last name, wherever they come from.
_UNDERSTOOD = PROPERTIES.union(
    CONTEXT_MANAGERS,
    """staticmethod classmethod abstractmethod overload override final wraps fixture
    no_type_check""".split(),
)
# Many libraries have decorators of these names. One that the project defines is read instead.
_USUALLY_TRANSPARENT = frozenset(["lru_cache", "cache", "deprecated", "coroutine"])
# Their decorators and metaclasses leave a coroutine function a coroutine function.
_TRANSPARENT_LIBRARIES = frozenset(
    """abc async_lru attr attrs backoff beartype builtins dataclasses enum flaky freezegun functools
    opentelemetry pydantic pytest pytest_asyncio stamina tenacity time_machine typeguard typing
    typing_extensions unittest warnings zope""".split()
)


def defined(scope: Scope, frame: Frame | None) -> Value:
    """Return what a `def` or `class` statement binds."""
    value = functions.undecorated(scope, frame)
    if scope.is_class or not scope.decorators:
        return value
    applied = zip(scope.decorators[::-1], marks.decorators_of(scope)[::-1], strict=False)
    for statement, mark in applied:
        if not is_understood(mark) and isinstance(node := statement.node, cst.Decorator):
            value = _decorate(value, Site(node.decorator, statement, frame))
    return value


def is_understood(mark: marks.Mark) -> bool:
    """Return True if the decorator is known to keep a function's parameters and its kind."""
    if not _UNDERSTOOD.isdisjoint(mark.names) or is_transparent(mark.value):
        return True
    is_readable = mark.value.kind is Kind.FUNCTION and not mark.name.startswith("tornado.")
    return not is_readable and not _USUALLY_TRANSPARENT.isdisjoint(mark.names)


def is_transparent(decorator: Value) -> bool:
    """Return True for a library's decorator or metaclass that makes nothing synchronous."""
    package = decorator.name.partition(".")[0]
    return decorator.kind is Kind.EXTERNAL and package in _TRANSPARENT_LIBRARIES


def _decorate(function: Value, site: Site[Any]) -> Value:
    """Return what a decorator makes of a function: the function itself, if it only forwards."""
    is_factory = type(site.node) is cst.Call
    decorator = infer.value_of(site.at(site.node.func) if is_factory else site)
    if decorator.kind in (Kind.EXTERNAL, Kind.CLASS):
        # Like `sync_to_async`, it may replace the function with an async callable object.
        result = calls.call_method(calls.result_of_call(decorator, None), "__call__")
        if result.kind is Kind.COROUTINE:
            return Value(Kind.CALLABLE, function.name, function.scope, already(result))
    if replacement := _object_made_by(site, is_factory, function):
        return replacement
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
    """Return the decorator that a call such as `@retry(3)` gives."""
    frame = functions.enter(factory, call)
    decorator = results.from_body(factory.scope, frame)
    if decorator.kind is Kind.FUNCTION or factory.scope is None or frame is None:
        return decorator
    given = map(infer.value_of, results.returned(factory.scope, frame))
    own = [
        result for result in given if result.function and result.function.parent is factory.scope
    ]
    return own[0] if len(own) == 1 else decorator


def _object_made_by(site: Site[Any], is_factory: bool, function: Value) -> Value | None:
    """Return the task, agent or command that an annotated decorator puts in a function's place."""
    call = site if is_factory else None
    decorator = infer.value_of(site.at(site.node.func) if is_factory else site)
    if decorator.kind is not Kind.FUNCTION or decorator.scope is None:
        return None
    objects = []
    for promise in overloads.promises_of(decorator, call):
        instance = promise.within() if is_factory and promise.kind is Kind.CALLABLE else promise
        if (
            instance.kind is Kind.INSTANCE
            and instance.scope
            and (promise is instance) != is_factory
        ):
            objects.append(instance)
    if len({instance.scope for instance in objects}) > 1:  # Sync and async functions differ.
        is_async = bool(function.scope and function.scope.is_async)
        objects.sort(key=lambda instance: _is_async_callable(instance) != is_async)
    return next(iter(objects), None)


def _is_async_callable(instance: Value) -> bool:
    return calls.call_method(instance, "__call__").kind is Kind.COROUTINE


def _forwards(wrapper: Value, function: Value) -> bool:
    """Return True if calling the wrapper gives what calling the function would."""
    if wrapper.kind is Kind.UNION:  # Sync and async functions get different wrappers.
        return any(_forwards(item(), function) for item in wrapper.items)
    if wrapper.kind is not Kind.FUNCTION or not (wrapper.scope and function.scope):
        return False
    if wrapper.scope is function.scope:
        return True
    if not all(map(is_understood, marks.decorators_of(wrapper.scope))):
        return False
    if wrapper.scope.is_async:
        return function.scope.is_async
    returned = list(results.returned(wrapper.scope, functions.enter(wrapper, None)))
    passes_on = [_is_call_of(function, site) for site in returned]
    # A wrapper that returns a coroutine on one path may run it to its end on another.
    return any(passes_on) and (all(passes_on) or not function.scope.is_async)


def _is_call_of(function: Value, site: Site[Any]) -> bool:
    return type(site.node) is cst.Call and naming.callee_of(site).scope is function.scope
