"""Dotted names of what is called, and constants."""

import operator
import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import Any

import libcst as cst

from reactlint.inference import imports, members
from reactlint.inference.infer import value_of
from reactlint.inference.values import Kind, Value
from reactlint.syntax.site import Site
from reactlint.syntax.tree import Module

_PRIVATE_MODULES = re.compile(r"\._[a-z]\w*(?=\.)")
_ARITHMETIC: dict[type, Callable[[float, float], float]] = {
    cst.Add: operator.add,
    cst.Subtract: operator.sub,
    cst.Multiply: operator.mul,
    cst.Divide: operator.truediv,
}
_MAX_TERMS = 6
NOT_CONSTANT = object()


def callee_of(call: Site[cst.Call]) -> Value:
    return value_of(call.at(call.node.func))


def public_name(value: Value) -> str:
    """`anyio.sleep`, whether anyio is a library or the project being linted."""
    if value.kind in (Kind.FUNCTION, Kind.CLASS):
        return _PRIVATE_MODULES.sub("", value.name)
    return value.name if value.kind is Kind.EXTERNAL else ""


def called_name(site: Site[Any]) -> str:
    """The dotted name of what a call calls; empty for any other node."""
    return public_name(callee_of(site)) if type(site.node) is cst.Call else ""


def is_named(value: Value, patterns: tuple[str, ...], module: Module) -> bool:
    """Whether a setting names a function, method, class or instance, under any of its names."""
    return any(_is_named(value, pattern, module) for pattern in patterns)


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
    """What a dotted name refers to when it is imported from `module`."""
    package, *rest = dotted_name.split(".")
    value = imports.import_module(module, package) if package else Value()
    for name in rest:
        value = members.member(value, name)
    return value


def constant(site: Site[Any] | None) -> object:
    """A literal's value, through names and arithmetic; otherwise `NOT_CONSTANT`."""
    return _constant(site, _MAX_TERMS)


def _constant(site: Site[Any] | None, budget: int) -> object:
    value = value_of(site) if site else None
    made = value.site if value and not value.optional else None
    match made.node if made and budget else None:
        case cst.Integer() | cst.Float() | cst.SimpleString() as literal:
            try:
                return literal.evaluated_value
            except (SyntaxError, ValueError):
                return NOT_CONSTANT
        case cst.Name(value="None" | "True" | "False" as word):
            return {"None": None, "True": True, "False": False}[word]
        case cst.BinaryOperation(left=left, operator=op, right=right) if made:
            one, other = (_constant(made.at(term), budget - 1) for term in (left, right))
            is_numeric = isinstance(one, int | float) and isinstance(other, int | float)
            if is_numeric and type(op) in _ARITHMETIC:
                try:
                    return _ARITHMETIC[type(op)](one, other)  # type: ignore[arg-type]
                except ArithmeticError:
                    return NOT_CONSTANT
    return NOT_CONSTANT


def name_parts(name: str) -> list[str]:
    """`wait`, `for` and `index` of both `wait_for_index` and `waitForIndex`."""
    return [part.lower() for part in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def is_listed(stream: Value, patterns: tuple[str, ...], module: Module) -> bool:
    """Whether a setting names a stream's class, or the method or property that gives it."""
    if not patterns:
        return False
    maker = [stream.base] if stream.base and stream.step == "()" else []
    return any(is_named(value, patterns, module) for value in (stream, *maker))
