"""Resolves the dotted names of callees, and the values of constants."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import Any

import libcst as cst

from reactlint.base import limits
from reactlint.inference import imports, infer, members
from reactlint.inference.values import Kind, Value
from reactlint.syntax.nodes import NOT_CONSTANT, literal_value
from reactlint.syntax.site import Site
from reactlint.syntax.tree import Module

_ARITHMETIC: dict[type, Callable[[float, float], float]] = {
    cst.Add: operator.add,
    cst.Subtract: operator.sub,
    cst.Multiply: operator.mul,
    cst.Divide: operator.truediv,
    cst.Power: math.pow,
}


def callee_of(call: Site[cst.Call]) -> Value:
    """Return the value of what a call calls."""
    return infer.value_of(call.at(call.node.func))


def public_name(value: Value) -> str:
    """Return a name such as `anyio.sleep`, whether anyio is a library or the linted project."""
    if value.kind in (Kind.FUNCTION, Kind.CLASS):
        package, *inner, last = value.name.split(".")
        public = [part for part in inner if not (part.startswith("_") and part[1:2].islower())]
        return ".".join([package, *public, last])
    return value.name if value.kind is Kind.EXTERNAL else ""


def called_name(site: Site[Any]) -> str:
    """Return the dotted name of what a call calls, or an empty string for any other node."""
    return public_name(callee_of(site)) if type(site.node) is cst.Call else ""


def is_named(value: Value, patterns: tuple[str, ...], module: Module) -> bool:
    """Return True if a pattern matches a value, its class or the function that returned it."""
    factory = [value.base] if value.base and value.step == "()" else []
    return any(
        _is_named(candidate, pattern, module)
        for pattern in patterns
        for candidate in (value, *factory)
    )


def _is_named(value: Value, pattern: str, module: Module) -> bool:
    names = [value.name, *members.class_names(value)]
    if value.base and value.step.isidentifier():
        names += [f"{cls}.{value.step}" for cls in members.class_names(value.base)]
    if any(name and fnmatchcase(name, pattern) for name in names):
        return True
    # The setting may spell a re-export.
    owner, _, last = pattern.rpartition(".")
    for name in filter(None, names):
        defined_in, _, short = name.rpartition(".")
        if fnmatchcase(short, last) and "*" not in owner:
            found = resolve(owner, module)
            if found.name == defined_in or members.member(found, short).name == name:
                return True
    return False


def resolve(dotted_name: str, module: Module) -> Value:
    """Return what a dotted name refers to when it is imported from `module`."""
    package, *rest = dotted_name.split(".")
    value = imports.import_module(module, package) if package else Value()
    for name in rest:
        value = members.member(value, name)
    return value


def constant(site: Site[Any] | None) -> object:
    """Return a literal's value, through names and arithmetic, or else `NOT_CONSTANT`."""
    return _constant(site, 0)


def _constant(site: Site[Any] | None, depth: int) -> object:
    value = infer.value_of(site) if site else None
    definition = value.site if value and not value.optional else None
    match definition.node if definition and not limits.TERMS.is_passed_by(depth) else None:
        case cst.BinaryOperation(left=left, operator=op, right=right) if definition:
            one, other = (_constant(definition.at(term), depth + 1) for term in (left, right))
            is_numeric = isinstance(one, int | float) and isinstance(other, int | float)
            if is_numeric and type(op) in _ARITHMETIC:
                try:
                    return _ARITHMETIC[type(op)](one, other)  # type: ignore[arg-type]
                except (ArithmeticError, ValueError):
                    return NOT_CONSTANT
    return literal_value(definition.node) if definition else NOT_CONSTANT


def strings_in(site: Site[Any]) -> list[str]:
    """Return the string constants in an expression, or in the value of a variable."""
    definition = (infer.value_of(site).site if type(site.node) is cst.Name else None) or site
    found = (literal_value(part.node) for part in definition.find(cst.SimpleString))
    return [text for text in found if isinstance(text, str)]
