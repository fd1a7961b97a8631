"""Infers the attributes of modules, classes and instances."""

from __future__ import annotations

from typing import Any

import libcst as cst

from reactlint.base import limits
from reactlint.base.query import query
from reactlint.inference import annotations as types
from reactlint.inference import (
    calls,
    class_hooks,
    functions,
    hooks,
    imports,
    infer,
    libraries,
    mocks,
    names,
    overloads,
    pipelines,
)
from reactlint.inference.values import (
    AWAITABLE,
    PLAIN,
    UNKNOWN,
    Kind,
    Lazy,
    Value,
    merge,
    returning,
)
from reactlint.syntax.bindings import bindings
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site, argument
from reactlint.syntax.tree import Scope, Statement

_INITIALISERS = frozenset(["__init__", "__post_init__", *hooks.SET_UP])


def member(owner: Value, name: str, site: Site[Any] | None = None) -> Value:
    """Return the value of an attribute. `site` is the expression that reads it, if there is one."""
    kind = owner.kind
    if kind is Kind.MODULE:
        return imports.module_member(owner, name)
    if kind is Kind.EXTERNAL and not (owner.base and owner.base.kind is not Kind.EXTERNAL):
        return imports.external(f"{owner.name}.{name}").reached(site, owner, name)
    if name == "__class__":
        return class_of(owner)
    if kind in (Kind.MOCK, Kind.ASYNC_MOCK):
        return mocks.member(owner, name, site)
    found = UNKNOWN
    if kind is Kind.UNION:
        options = [(item(), member(item(), name, site)) for item in owner.items]
        able = [result for option, result in options if result.is_known or not _lacks(option, name)]
        found = merge(able or [result for _, result in options])
    elif kind in (Kind.INSTANCE, Kind.CLASS) and owner.scope:
        return _of_instance(owner, owner.scope, name, site)
    elif kind is Kind.SUPER and owner.scope:
        return inherited(owner.within(), lineage(owner.scope)[1:], name, site)
    elif kind is Kind.INSTANCE and (given := _given_to_a_namespace(owner, name)):
        return infer.value_of(given)
    elif kind is Kind.INSTANCE:
        found = _library_member(owner, owner.name, name)
    elif kind in (Kind.TASK, Kind.FUTURE) and libraries.result_of(f"asyncio.Future.{name}"):
        found = Value(Kind.EXTERNAL, f"asyncio.Future.{name}")
    elif kind in AWAITABLE and name == "__await__":
        found = returning(Value(Kind.GENERATOR, items=(Lazy(owner.within),)))
    elif kind in AWAITABLE and name == "close":
        found = returning(PLAIN)
    elif kind is Kind.GENERATOR and name in ("aclose", "asend", "athrow", "__anext__"):
        found = returning(Value(Kind.COROUTINE))
    elif kind is Kind.CONTEXT and name in ("__aenter__", "__aexit__"):
        found = returning(Value(Kind.COROUTINE, inner=owner.inner))
    elif kind is Kind.COLLECTION and name == "values":
        found = returning(Value(Kind.COLLECTION, inner=owner.inner))
    elif kind is Kind.COLLECTION:
        takes_one = name in ("pop", "popleft", "get")
        found = Value(Kind.CALLABLE, inner=Lazy(owner.within)) if takes_one else returning(PLAIN)
    return found.reached(site, owner, name)


def _given_to_a_namespace(owner: Value, name: str) -> Site[Any] | None:
    creation = owner.site if owner.name == "types.SimpleNamespace" else None
    given = argument(creation, None, name) if creation and type(creation.node) is cst.Call else None
    return given if given and not given.is_literal else None  # Tests often overwrite literals.


def _lacks(value: Value, name: str) -> bool:
    """Return True if an object certainly lacks a member, which rules it out of a union."""
    is_ours = value.kind is Kind.INSTANCE and value.scope is not None
    return is_ours and not defines(value, name, "__getattr__")


def _of_instance(owner: Value, cls: Scope, name: str, site: Site[Any] | None) -> Value:
    found = inherited(owner, lineage(cls), name, site)
    if (
        owner.kind is Kind.CLASS
        and not found.is_known
        and (metaclass := class_hooks.metaclass_of(cls))
    ):
        own = inherited(
            Value(Kind.INSTANCE, metaclass.name, metaclass.scope),
            _classes_of(metaclass),
            name,
            site,
        )
        found = own.reached(site, owner, name) if own.is_known else found
    if found.kind is Kind.CLASS and class_hooks.may_replace(cls, name):
        return Value(site=site, base=owner, step=name)
    if found.function is None or not found.function.is_async:
        return found
    if _may_be_wrapped(cls, found.function, name):
        # As behind an unknown decorator, the body probably runs, but the call's result is unknown.
        return Value(Kind.CALLABLE, found.name, found.function, site=site, base=owner, step=name)
    if owner.actual:
        actual = owner.actual()
        if actual.kind not in (Kind.UNKNOWN, Kind.NONE) and actual.name != owner.name:
            return member(actual, name, site)
    return found


def _may_be_wrapped(cls: Scope, method: Scope, name: str) -> bool:
    """Return True if a class hook, or an assignment to `self`, may replace a method."""
    classes = [ancestor.scope for ancestor in lineage(cls) if ancestor.scope]
    if method.parent not in classes:
        return False  # It is a function that an attribute holds.
    is_reassigned = any(_assignments(ancestor, name) for ancestor in classes)
    return is_reassigned or class_hooks.may_replace(cls, name)


def _classes_of(value: Value) -> list[Value]:
    return lineage(value.scope) if value.scope and value.scope.is_class else []


def class_of(instance: Value) -> Value:
    is_known = instance.kind is Kind.INSTANCE and instance.scope
    return Value(Kind.CLASS, instance.name, instance.scope) if is_known else UNKNOWN


def _library_member(owner: Value, class_name: str, name: str) -> Value:
    full_name = pipelines.fluent_method(class_name, name) or libraries.member(class_name, name)
    value = Value(Kind.EXTERNAL, full_name, base=owner)
    description = libraries.result_of(full_name) or ""
    if description.startswith("property "):
        return calls.described(description.split()[1:], value, None)
    return value


def inherited(owner: Value, classes: list[Value], name: str, site: Site[Any] | None) -> Value:
    """Return a member from the first of the classes that defines it."""
    for ancestor in classes:
        if ancestor.scope:
            if _may_define(ancestor.scope, name) and (
                found := _own_member(owner, ancestor.scope, name, site)
            ):
                return found
        elif ancestor.kind is Kind.EXTERNAL:
            found = _library_member(owner, ancestor.name, name)
            if found.kind is not Kind.EXTERNAL or libraries.result_of(found.name):
                return found.reached(site, owner, name)
    return _from_getattr(owner, classes, name).reached(site, owner, name)


def _may_define(cls: Scope, name: str) -> bool:
    """Return True if a class's body or one of its methods may bind a member."""
    return name in bindings(cls) or bool(_assignments(cls, name))


def _from_getattr(owner: Value, classes: list[Value], name: str) -> Value:
    """Return what an annotated `__getattr__` gives, unless an unknown base may have the name."""
    is_whole = all(
        cls.scope or cls.name.startswith(("builtins.", "typing.", "abc.")) for cls in classes
    )
    if not is_whole or name.startswith("_") or owner.kind is not Kind.INSTANCE:
        return UNKNOWN
    defined = (names.value_in(cls.scope, "__getattr__", None, None) for cls in classes if cls.scope)
    hook = next(filter(None, defined), UNKNOWN).function
    return types.specialise(overloads.declared_result(hook), owner) if hook else UNKNOWN


def _own_member(owner: Value, cls: Scope, name: str, site: Site[Any] | None) -> Value | None:
    declared = names.value_in(cls, name, None, None)
    if declared and declared.kind is Kind.FUNCTION:
        return functions.bind(declared, owner, name, site)
    if declared and declared.site is None and declared.is_known and declared.scope is None:
        declared = types.specialise(declared, owner)
    assigned = _assigned(owner, cls, name)
    if assigned and assigned.kind is Kind.TYPE_VARIABLE:
        assigned = types.specialise(assigned, owner)
    candidates = [value for value in (assigned, declared) if value and value.kind is not Kind.NONE]
    if not candidates:
        return None
    found = next((value for value in candidates if value.is_known), candidates[0])
    if declared and (declared.kind is Kind.NONE or declared.optional):
        found = merge([found, declared if declared.kind is Kind.NONE else found])
    return (
        found if found.base or (found.site and found.is_known) else found.reached(site, owner, name)
    )


def _assigned(owner: Value, cls: Scope, name: str) -> Value | None:
    """Return what the class's methods assign to `self.name`."""
    values = []
    for statement, path in limits.ASSIGNMENTS.first(_assignments(cls, name)):
        method = statement.scope
        frame = None
        if method.parent is cls and type(statement.node) is not cst.AnnAssign:
            frame = functions.enter_method(method, owner)
        if value := names.bound_value(statement, path, frame):
            values.append(value)
            if value.kind is not Kind.NONE and (
                method.name in _INITIALISERS or type(statement.node) is cst.AnnAssign
            ):
                in_same_method = [
                    other for other, _ in _assignments(cls, name) if other.scope is method
                ]
                if statement is in_same_method[-1] or value.site is None:
                    break
    return merge(values) if values else None


@query()
def _assignments(cls: Scope, name: str) -> list[tuple[Statement, str]]:
    """Return the assignments to an attribute of `self`, with those of initialisers first."""
    found = [
        (statement, path)
        for path in (f"self.{name}", f"cls.{name}")
        for statement in cls.mentioning(path)
        if _class_of(statement.scope) is cls
        and statement in bindings(statement.scope).get(path, ())
    ]
    return sorted(found, key=lambda pair: pair[0].scope.name not in _INITIALISERS)


def _class_of(scope: Scope) -> Scope | None:
    return next((outer for outer in scope.outward() if outer.is_class), None)


def bases(cls: Scope) -> list[Value]:
    header = cls.header
    if header is None or not isinstance(node := header.node, cst.ClassDef):
        return []
    return [infer.value_of(Site(base.value, header)) for base in node.bases]


@query(on_cycle=[])
def lineage(cls: Scope) -> list[Value]:
    """Return a class and its ancestors, in the order that Python searches them."""
    found = [Value(Kind.CLASS, functions.full_name(cls), cls)]
    for base in bases(cls):
        is_class = base.kind is Kind.CLASS and base.scope
        found += [base, *lineage(base.scope)[1:]] if is_class and base.scope else [base]
    last_places = {value.name: index for index, value in enumerate(found)}
    return [
        value if value.kind in (Kind.CLASS, Kind.EXTERNAL) else UNKNOWN
        for index, value in enumerate(found)
        if index == 0 or last_places[value.name] == index
    ]


def class_names(value: Value) -> list[str]:
    """Return the dotted names of a value's class and of its ancestors."""
    if value.kind not in (Kind.INSTANCE, Kind.CLASS, Kind.EXTERNAL):
        return []
    classes = lineage(value.scope) if value.scope else [value]
    return [name for cls in classes if cls.name for name in libraries.lineage(cls.name)]


def is_instance(value: Value, *names: str) -> bool:
    return value.kind is not Kind.EXTERNAL and any(name in names for name in class_names(value))


def defines(value: Value, *names: str) -> bool:
    """Return True if a class of the project gives the value one of these members."""
    classes = _classes_of(value)
    return any(name in bindings(cls.scope) for cls in classes if cls.scope for name in names)


def type_argument(instance: Value, variable: str) -> Lazy | None:
    """Return what a generic class's type variable stands for in this instance."""
    for index, cls in enumerate(lineage(instance.scope) if instance.scope else []):
        given = cls.items if index else instance.items
        variables = _type_variables(cls.scope) if cls.scope and given else []
        if variable in variables[: len(given)]:
            return given[variables.index(variable)]
    return None


def _type_variables(cls: Scope) -> list[str]:
    found: list[str] = []
    for base in bases(cls):
        if base.site and type(base.site.node) is cst.Subscript:
            given = [item() for item in base.items]
            listed = [value.name for value in given if value.kind is Kind.TYPE_VARIABLE]
            if last_name(base.site.node.value) in ("Generic", "Protocol"):
                return listed
            found += [name for name in listed if name not in found]
    return found
