"""Infers what a name refers to."""

from __future__ import annotations

import builtins
from collections.abc import Iterable

import libcst as cst

from reactlint.base import limits
from reactlint.base.query import query
from reactlint.inference import annotations as types
from reactlint.inference import decorators, imports, infer, parameters
from reactlint.inference.values import (
    PLAIN,
    UNKNOWN,
    Kind,
    Lazy,
    Value,
    already,
    first_known,
    merge,
)
from reactlint.syntax.bindings import always_precedes, bindings, latest_first
from reactlint.syntax.imports import STAR
from reactlint.syntax.nodes import COMPREHENSIONS, dotted
from reactlint.syntax.site import Frame, Site
from reactlint.syntax.tree import Module, Scope, Statement


def value_of_name(site: Site[cst.Name]) -> Value:
    """Return the value of a name, looked up through the enclosing scopes as Python does."""
    name, statement, frame = site.node.value, site.statement, site.frame
    if (
        statement.parsed
        and statement.parsed.opens_a_scope
        and (local := _bound_in_expression(site))
    ):
        return local
    use: Statement | None = statement
    for scope in statement.scope.outward():
        if scope.header is None and use is None:
            break
        if scope.is_class and use is None:
            continue
        value = value_in(scope, name, use, frame)
        if value:
            return value if value.is_known or value.origin else _nameless(scope, name, value)
        use = None
        if frame and frame.scope is scope:
            frame = frame.outer
    return global_value(statement.module, name) or _builtin(name)


def _nameless(scope: Scope, name: str, value: Value) -> Value:
    """Return an unknown value whose origin is its variable."""
    return Value(name=f"<{scope.dotted_name} {name}>", site=value.site)


def _builtin(name: str) -> Value:
    if hasattr(builtins, name):
        return Value(Kind.EXTERNAL, f"builtins.{name}")
    return Value(name=f"<global {name}>")


def _bound_in_expression(site: Site[cst.Name]) -> Value | None:
    """Return the value of a name that an enclosing lambda or comprehension binds, or None."""
    name, inner = site.node.value, [site.node]
    for outer in site.ancestors():
        node = outer.node
        if type(node) is cst.Lambda and inner[-1] is node.body:
            if any(
                parameter.node.name.value == name
                for parameter in outer.at(node.params).find(cst.Param)
            ):
                return UNKNOWN
        elif isinstance(node, COMPREHENSIONS):
            loop: cst.CompFor | None = node.for_in
            while loop and not any(loop.iter is seen for seen in inner):
                if found := _unpack(loop.target, name, infer.element_later(site.at(loop.iter))):
                    return found
                loop = loop.inner_for_in
        inner.append(node)
    return None


@query(on_cycle=None)
def global_value(module: Module, name: str) -> Value | None:
    """Return what a module's name holds once the module has run."""
    if value := value_in(module.scope, name, None, None):
        return value
    stars = reversed(bindings(module.scope).get(STAR, ()))
    return next(filter(None, (imports.starred(star, name) for star in stars)), None)


def value_in(scope: Scope, name: str, use: Statement | None, frame: Frame | None) -> Value | None:
    """Return the value of a scope's name at `use` or from outside, or None if it has none."""
    binders = bindings(scope).get(name)
    if not binders:
        return parameters.value_of_parameter(scope, name, frame) if scope.is_function else None
    # A closure may run at any time, so no binding in its function hides another.
    hides = use is not None or not scope.is_function
    found, certain = _reaching(
        latest_first(binders, use) if use else reversed(binders), name, use, frame, hides
    )
    values = list(found.values())
    if len(values) >= limits.BINDINGS.size:
        return UNKNOWN
    if scope.is_function and not certain:
        if given := parameters.value_of_parameter(scope, name, frame):
            values.append(given)
        elif use and not values:
            later, _ = _reaching(
                [binder for binder in binders[-2:] if binder is not use], name, None, frame, True
            )
            return UNKNOWN if later else None
    if len(values) > 1 and any(binder.keyword in ("import", "from") for binder in found):
        # Later imports of the same name are fallbacks, so the first one is used.
        return values[-1] if values[-1].kind is not Kind.NONE else values[0]
    if values and not scope.is_class:
        rebinders = _rebinders(scope).get(name, ())
        values += filter(None, (bound_value(rebinder, name, None) for rebinder in rebinders))
    return values[0] if len(values) == 1 else merge(values) if values else None


@query()
def _rebinders(scope: Scope) -> dict[str, list[Statement]]:
    """Return what nested functions of test code assign through `nonlocal` or `global`."""
    keyword, found = "nonlocal" if scope.is_function else "global", dict[str, list[Statement]]()
    is_test_code = scope.module.project.is_test_code(scope.module.path)
    for statement in scope.mentioning(keyword) if is_test_code else ():
        for declared in statement.tree.find(cst.NameItem) if statement.scope is not scope else ():
            name = declared.name.value
            found.setdefault(name, []).extend(bindings(statement.scope).get(name, ()))
    return found


def value_of_path(site: Site[cst.Attribute]) -> Value | None:
    """Return what the same function has certainly assigned to `a.b` before this use."""
    binders = bindings(site.scope).get(path := dotted(site.node))
    if not binders:
        return None
    use = site.statement
    found, certain = _reaching(latest_first(binders, use), path, use, site.frame, True)
    value = merge(found.values()) if certain else None
    return (
        value if value and value.kind is not Kind.NONE and (value.is_known or value.base) else None
    )


def _reaching(
    binders: Iterable[Statement], name: str, use: Statement | None, frame: Frame | None, hides: bool
) -> tuple[dict[Statement, Value], bool]:
    """Return the values that may reach a use, and whether one of them must."""
    found = {}
    for binder in limits.BINDINGS.first(binders):
        if value := bound_value(binder, name, frame):
            found[binder] = value
            if hides and always_precedes(binder, use):
                return found, True
    return found, False


def bound_value(binder: Statement, name: str, frame: Frame | None) -> Value | None:
    """Return what one statement binds a name or attribute path to, or None if it does not."""
    return _bind(frame or binder.scope, binder, name)


@query(on_cycle=UNKNOWN)
def _bind(place: Frame | Scope, binder: Statement, name: str) -> Value | None:
    frame = place if isinstance(place, Frame) else None
    if binder.defines:
        return decorators.defined(binder.defines, frame)
    if binder.keyword in ("import", "from"):
        return imports.imported(binder, name)
    site = Site.of(binder, frame)
    assignments: list[tuple[cst.CSTNode, Lazy]] = []
    match site.node:
        case cst.Assign(targets=targets, value=value):
            assignments = [(target.target, infer.later(site.at(value))) for target in targets]
        case cst.AnnAssign(target=target) if dotted(target) == name:
            return _annotated(site)
        case cst.AugAssign(target=target) if dotted(target) == name:
            return Value(Kind.UNKNOWN, site=site)
        case cst.For(target=target, iter=source):
            assignments = [(target, infer.element_later(site.at(source)))]
        case cst.With(items=items):
            assignments = [
                (item.asname.name, infer.entered_later(site.at(item.item)))
                for item in items
                if item.asname
            ]
        case (
            cst.ExceptHandler(name=cst.AsName(name=target))
            | cst.ExceptStarHandler(name=cst.AsName(name=target))
        ):
            assignments = [(target, already(PLAIN))]
        case cst.MatchCase():
            assignments = [
                (capture.node.name, already(UNKNOWN))
                for capture in site.find(cst.MatchAs)
                if capture.node.name
            ]
    if ":=" in binder.code:
        walruses = site.find(cst.NamedExpr)
        assignments += [
            (walrus.node.target, infer.later(site.at(walrus.node.value))) for walrus in walruses
        ]
    return next(filter(None, (_unpack(target, name, lazy) for target, lazy in assignments)), None)


def _annotated(site: Site[cst.AnnAssign]) -> Value:
    node = site.node
    declared = types.later(site.at(node.annotation.annotation))
    if node.value is None:
        return declared()
    assigned = infer.later(site.at(node.value))
    if site.module.project.is_test_code(site.module.path) or not site.scope.header:
        return first_known(assigned, declared)
    return first_known(declared, assigned)


def _unpack(target: cst.CSTNode, name: str, whole: Lazy) -> Value | None:
    """Return the part of a value that an assignment target binds to a name, or None."""
    if not isinstance(target, cst.Tuple | cst.List):
        return whole() if dotted(target) == name else None
    starred = False
    for index, element in enumerate(target.elements):
        starred = starred or type(element) is cst.StarredElement
        part = already(UNKNOWN) if starred else infer.item_later(whole, index)
        if found := _unpack(element.value, name, part):
            return found
    return None
