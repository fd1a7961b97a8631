"""Represents the project's functions as values, and builds the frames in which they run."""

from __future__ import annotations

from typing import Any

import libcst as cst

from reactlint.base import limits
from reactlint.base.query import query
from reactlint.inference import (
    decorators,
    infer,
    marks,
    members,
    modules,
    overloads,
    parameters,
    results,
)
from reactlint.inference.values import UNKNOWN, Kind, Value
from reactlint.syntax.site import Frame, Site
from reactlint.syntax.tree import Scope


def full_name(scope: Scope) -> str:
    return f"{modules.module_name(scope.module.project, scope.module.path)}.{scope.dotted_name}"


def undecorated(scope: Scope, frame: Frame | None = None) -> Value:
    value = Value(Kind.CLASS if scope.is_class else Kind.FUNCTION, full_name(scope), scope)
    value.frame = frame
    return value


def bind(function: Value, owner: Value, name: str, site: Site[Any] | None) -> Value:
    """Return what looking up a function on a class or an instance gives."""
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
    method.scope = overloads.versions_of(function.scope)[0]
    value = results.result_of(method, None, site) if owner.kind is Kind.INSTANCE else UNKNOWN
    if value.base and value.kind is not Kind.COROUTINE:
        return value
    return value.reached(site, owner, name)


def enter(function: Value, call: Site[Any] | None, site: Site[Any] | None = None) -> Frame | None:
    """Return the frame of one call, or None if calls are already nested too deeply."""
    outer_frames = (*(place.frame for place in (call, site) if place), function.frame)
    depth = 1 + max(frame.depth if frame else 0 for frame in outer_frames)
    if function.scope is None or limits.CALLS.is_passed_by(depth):
        return None
    frame = Frame(function.scope, call, function.frame, depth)
    parameters.pass_arguments(frame, function.bound)
    return frame


def enter_method(method: Scope, owner: Value) -> Frame | None:
    """Return the frame of a method on `owner`. Only a constructor's arguments are known."""
    is_constructed = owner.step == "()" and owner.base and owner.base.kind is Kind.CLASS
    call = owner.site if method.name == "__init__" and is_constructed else None
    if call and (frame := _construction(call, owner, method)):
        return frame
    return general_frame(owner.scope, method, owner.kind) if owner.scope else None


@query(on_cycle=None)
def _construction(call: Site[Any], instance: Value, method: Scope) -> Frame | None:
    """Return the frame of an `__init__` for one constructor call, following `super()`."""
    initialiser = members.member(instance, "__init__")
    frame = enter(initialiser, call) if initialiser.bound else None
    while frame and frame.scope is not method:
        frame = _enter_super_init(frame)
    return frame


@query()
def general_frame(cls: Scope, function: Scope, receiver: Kind | None) -> Frame | None:
    """Return the frame of a function whose arguments are unknown. See `general`."""
    return enter(general(cls, function, receiver), None)


def _enter_super_init(frame: Frame) -> Frame | None:
    for statement in frame.scope.mentioning("__init__"):
        for node in statement.tree.find(cst.Call):
            call = Site(node, statement, frame)
            parent = infer.value_of(call.at(node.func))
            if parent.kind is Kind.FUNCTION and parent.step == "__init__" and parent.bound:
                return enter(parent, call)
    return None


def generalised(function: Value) -> tuple[Scope, Scope, Kind | None]:
    """Return the key for answers about a method, which are kept with its receiver's class."""
    scope, bound = function.scope, function.bound
    assert scope
    return (bound.scope, scope, bound.kind) if bound and bound.scope else (scope, scope, None)


def general(cls: Scope, function: Scope, receiver: Kind | None) -> Value:
    """Return a function bound to any instance of `cls`, or unbound if `receiver` is None."""
    value = undecorated(function)
    value.bound = Value(receiver, full_name(cls), cls) if receiver else None
    return value
