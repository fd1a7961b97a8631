"""Finds code that can replace the members of a class, so that its body cannot be trusted.

Such a hook is a metaclass, a class decorator, `__init_subclass__`, `__getattribute__`, or a
function that the class is passed to. A hook that cannot be read may replace any member.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.base.query import query
from reactlint.inference import decorators, infer, marks, members, naming
from reactlint.inference.values import Kind, Value
from reactlint.syntax.bindings import binders_of, bindings
from reactlint.syntax.nodes import dotted, last_name
from reactlint.syntax.signature import signature
from reactlint.syntax.site import Site, arguments, calls_in
from reactlint.syntax.tree import Scope, Statement

_ANY_MEMBER = "*"
_HELPER_DEPTH = 2
_METACLASS_HOOKS = ("__new__", "__init__", "__call__", "__prepare__")
_MEMBER_LISTINGS = ("dir", "getmembers")


def may_replace(cls: Scope, name: str) -> bool:
    """Return True if a hook of the class, or of an ancestor, may replace the member."""
    replaced = _replaced_in_lineage(cls)
    return _ANY_MEMBER in replaced or name in replaced


@query(on_cycle=None)
def metaclass_of(cls: Scope) -> Value | None:
    """Return the metaclass that the class or its nearest ancestor names."""
    for ancestor in members.lineage(cls):
        header = ancestor.scope.header if ancestor.scope else None
        if header and "metaclass" in header.code:
            for given in getattr(header.node, "keywords", ()):
                if last_name(given.keyword) == "metaclass":
                    return infer.value_of(Site(given.value, header))
    return None


@query(on_cycle=frozenset())
def _replaced_in_lineage(cls: Scope) -> frozenset[str]:
    names: set[str] = set()
    if metaclass := metaclass_of(cls):
        names.update(_set_by_hook(metaclass))
    for ancestor in members.lineage(cls):
        if ancestor.scope:
            names.update(_replaced_by_own_hooks(ancestor.scope))
    return frozenset(names)


@query(on_cycle=frozenset())
def _replaced_by_own_hooks(cls: Scope) -> frozenset[str]:
    names = set(_set_from_outside(cls))
    for mark in marks.decorators_of(cls):
        names.update(_set_by_hook(mark.value))
    for hook in _methods(cls, "__init_subclass__"):
        names.update(_set_by_function(hook, _HELPER_DEPTH))
    for constructor in _methods(cls, "__new__", "__init__"):
        if constructor.mentioning("setattr") and any(map(constructor.calling, _MEMBER_LISTINGS)):
            names.add(_ANY_MEMBER)
    if not all(map(_only_looks_up, _methods(cls, "__getattribute__"))):
        names.add(_ANY_MEMBER)
    return frozenset(names)


def _methods(cls: Scope, *names: str) -> list[Scope]:
    binders = (binder for name in names for binder in bindings(cls).get(name, ()))
    return [binder.defines for binder in binders if binder.defines]


def _only_looks_up(getattribute: Scope) -> bool:
    """Return True if a `__getattribute__` returns each member without wrapping it."""
    for statement in getattribute.statements:
        if statement.defines or statement.tree.find(cst.Lambda):
            return False
        returned = statement.node.value if statement.keyword == "return" else None
        if type(returned) is cst.Call and last_name(returned) not in (
            "__getattribute__",
            "getattr",
        ):
            return False
    return True


def _set_from_outside(cls: Scope) -> Iterator[str]:
    """Yield the members that statements beside the class set, as in `make_blocking(Client)`."""
    for statement in _statements_naming(cls):
        for target in statement.tree.targets:
            if type(target) is cst.Attribute and dotted(target.value) == cls.name:
                yield target.attr.value
        for call in calls_in(statement):
            if any(given.path == cls.name for given in arguments(call)):
                yield from _set_by_call(call, _HELPER_DEPTH)


def _statements_naming(cls: Scope) -> list[Statement]:
    neighbours = cls.parent.statements if cls.parent else ()
    return [other for other in neighbours if not other.keyword and cls.name in other.code]


def _set_by_hook(hook: Value) -> Iterator[str]:
    """Yield the members that a metaclass or a class decorator sets."""
    if hook.kind is Kind.FUNCTION and hook.scope and not hook.scope.module.is_a_stub:
        yield from _set_by_function(hook.scope, _HELPER_DEPTH)
    elif hook.kind in (Kind.CLASS, Kind.INSTANCE) and hook.scope:
        for ancestor in members.lineage(hook.scope):
            if ancestor.scope is None:
                yield from _set_by_hook(ancestor)
                continue
            for method in _methods(ancestor.scope, *_METACLASS_HOOKS):
                yield from _set_by_function(method, _HELPER_DEPTH)
    elif not decorators.is_transparent(hook):
        yield _ANY_MEMBER


@query(on_cycle=frozenset())
def _set_by_function(function: Scope, depth: int) -> frozenset[str]:
    """Return the members that a function, its inner functions and its helpers set on anything."""
    names: set[str] = set()
    for statement in function.statements:
        if inner := statement.defines:
            # An inner class may be what takes the place of the original.
            names.update([_ANY_MEMBER] if inner.is_class else _set_by_function(inner, depth))
        for target in statement.tree.targets:
            names.update(_set_by_assignment(Site(target, statement)))
        for call in calls_in(statement):
            names.update(_set_by_call(call, depth))
        for mapping in Site.of(statement).find(cst.DictComp):
            names.update(_set_by_comprehension(mapping))
    return frozenset(names)


def _set_by_assignment(target: Site[Any]) -> Iterator[str]:
    assigned = getattr(target.statement.node, "value", None)
    match target.node:
        case cst.Attribute(attr=name):
            yield name.value
        case cst.Subscript(owner, [cst.SubscriptElement(cst.Index(key))]) if assigned:
            if _may_be_the_namespace(target.at(owner)):
                yield from _set_to(target.at(key), target.at(assigned))


def _set_by_call(call: Site[cst.Call], depth: int) -> Iterator[str]:
    given = arguments(call)
    if last_name(call.node) in ("setattr", "__setattr__") and len(given) >= 2:
        yield from _set_to(given[-2], given[-1])
    elif depth and given and (helper := naming.callee_of(call).function):
        yield from _set_by_function(helper, depth - 1)


def _set_by_comprehension(mapping: Site[cst.DictComp]) -> Iterator[str]:
    """Yield the members of a namespace that is rebuilt, as in `{name: wrap(member) for ...}`."""
    if mapping.scope.name == "__new__" or mapping.scope.calling("type"):
        yield from _set_to(mapping.at(mapping.node.key), mapping.at(mapping.node.value))


def _may_be_the_namespace(site: Site[Any]) -> bool:
    """Return True for a parameter, or for a variable from which the function makes a class."""
    function = site.scope
    makers = (*function.calling("__new__"), *function.calling("type"))
    is_passed_on = any(site.path in statement.reads for statement in makers)
    return is_passed_on or site.path in signature(function).parameters


def _set_to(key: Site[Any], value: Site[Any]) -> Iterator[str]:
    """Yield the member that a key names. A computed key counts only if it gets a wrapper."""
    if key.is_literal:
        yield str(naming.constant(key))
    elif _may_be_a_wrapper(value, _HELPER_DEPTH):
        yield _ANY_MEMBER


def _may_be_a_wrapper(value: Site[Any], depth: int) -> bool:
    """Return True for a new function, or an object built around another, but not for a copy."""
    if value.find(cst.Lambda) or infer.value_of(value).function:
        return True
    if any(not given.is_literal for call in value.find(cst.Call) for given in arguments(call)):
        return True
    for binder in binders_of(value.scope, value.path) if depth else ():
        assigned = None if binder.keyword else binder.node.value
        if assigned and _may_be_a_wrapper(Site(assigned, binder), depth - 1):
            return True
    return False
