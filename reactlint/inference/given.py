"""Infers the parameters of a test that get something other than a fixture."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.base import limits
from reactlint.base.query import query
from reactlint.inference import decorators, infer, marks, mocks, modules, naming
from reactlint.inference.values import UNKNOWN, Kind, Value, merge
from reactlint.syntax.bindings import binders_of
from reactlint.syntax.nodes import last_name
from reactlint.syntax.signature import signature
from reactlint.syntax.site import Site, argument, calls_in
from reactlint.syntax.tree import Module, Scope


def given_to(test: Scope, name: str) -> Value | None:
    """Return what `parametrize`, `patch` or another decorator passes, or None if none does."""
    applied = marks.marks_of(test)
    if patched := _patched(test).get(name):
        return patched
    if mark := next((candidate for candidate in applied if _gives(candidate, name)), None):
        return _listed_definitions(mark.call, name) if "parametrize" in mark.names else UNKNOWN
    return UNKNOWN if name in _generated(test.module) else None


def _listed_definitions(call: Site[cst.Call] | None, name: str) -> Value:
    """Return the classes or functions that a test is parametrized with. Data stays unknown."""
    listed, rows = (
        call and argument(call, *spelling) for spelling in ((0, "argnames"), (1, "argvalues"))
    )
    names = _names_in(listed) if listed else []
    cells = [_cell(row, names.index(name), len(names)) for row in _elements(rows)]
    if (
        not cells
        or limits.ELEMENTS.is_passed_by(len(cells))
        or not all(cell and cell.path for cell in cells)
    ):
        return UNKNOWN
    values = [infer.value_of(cell) for cell in cells if cell]
    is_all_code = all(value.kind in (Kind.CLASS, Kind.FUNCTION) for value in values)
    return merge(values) if is_all_code else UNKNOWN


def _elements(display: Site[Any] | None) -> list[Site[Any]]:
    match display.node if display else None:
        case cst.List(elements) | cst.Tuple(elements) if display:
            return [display.at(element.value) for element in elements]
    return []


def _cell(row: Site[Any], column: int, columns: int) -> Site[Any] | None:
    if type(row.node) is cst.Call and last_name(row.node) == "param":
        return argument(row, column)
    return row if columns == 1 else next(iter(_elements(row)[column:]), None)


def _names_in(argnames: Site[Any]) -> list[str]:
    return " ".join(naming.strings_in(argnames)).replace(",", " ").split()


def _gives(mark: marks.Mark, name: str) -> bool:
    """Return True if a decorator or a mark may pass the parameter of this name."""
    if "parametrize" in mark.names:
        call = None if mark.lacks(name) else mark.call
        return call is not None and name in _parametrized(call)
    if mark.name == "hypothesis.given" and (call := mark.call):
        return any(last_name(given.keyword) in ("", name) for given in call.node.args)
    # To keep pytest from looking for fixtures, a decorator has to replace the signature.
    decorator = mark.value.scope if mark.value.kind is Kind.FUNCTION else None
    return bool(decorator and decorator.mentioning("__signature__"))


def _parametrized(call: Site[cst.Call]) -> set[str]:
    """Return the names that a `parametrize` call passes values to directly."""
    listed, indirect = argument(call, 0, "argnames"), argument(call, 2, "indirect")
    if listed is None or naming.constant(indirect) is True:
        return set()
    return set(_names_in(listed)).difference(naming.strings_in(indirect) if indirect else ())


@query(on_cycle=frozenset())
def _generated(module: Module) -> frozenset[str]:
    """Return the parameters that a `pytest_generate_tests` hook fills."""
    candidates = (module, *modules.conftests_of(module))
    hooks = (
        binder.defines
        for candidate in candidates
        for binder in binders_of(candidate.scope, "pytest_generate_tests")
    )
    statements = (
        statement for hook in hooks if hook for statement in hook.mentioning("parametrize")
    )
    calls = (
        call
        for statement in statements
        for call in calls_in(statement)
        if last_name(call.node) == "parametrize"
    )
    return frozenset[str]().union(*map(_parametrized, calls))


@query(on_cycle={})
def _patched(test: Scope) -> dict[str, Value]:
    """Return the parameters that `@patch` fills: the first ones, the nearest decorator first.

    An unknown decorator may add arguments of its own, and then no parameter is known.
    """
    names = [name for name in signature(test).positional if name not in ("self", "cls")]
    applied = [mark for scope in test.outward() for mark in reversed(marks.decorators_of(scope))]
    passed = list(_mocks_passed(applied))
    if passed and not all(map(decorators.is_understood, applied)):
        return dict.fromkeys(names, UNKNOWN)
    return dict(zip(names, passed, strict=False))


def _mocks_passed(applied: list[marks.Mark]) -> Iterator[Value]:
    for mark in applied:
        factory = mocks.mock_factory(mark.value)
        call = mark.call if factory in ("patch", "patch.object") else None
        if call and mocks.replacement_in(call, factory) is None:
            yield mocks.made_by_patch(call, factory)
