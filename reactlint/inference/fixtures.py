"""pytest's tests and fixtures, found in pytest's own order."""

from __future__ import annotations

from collections.abc import Iterator
from fnmatch import fnmatchcase

from reactlint.base.query import query
from reactlint.inference import (
    calls,
    functions,
    infer,
    libraries,
    marks,
    members,
    names,
    naming,
    plugins,
)
from reactlint.inference.values import UNKNOWN, Kind, Value
from reactlint.syntax.bindings import bindings
from reactlint.syntax.imports import STAR
from reactlint.syntax.signature import signature
from reactlint.syntax.tree import Scope


def _fixture_mark(function: Scope) -> marks.Mark | None:
    """`pytest.fixture`, or a plugin's own such as `async_fixture`."""
    applied = marks.decorators_of(function) if function.decorators else ()
    return next(
        (it for it in applied if any(name.split("_")[-1] == "fixture" for name in it.names)), None
    )


def is_fixture(function: Scope) -> bool:
    return _fixture_mark(function) is not None


@query(on_cycle=False)
def is_test(function: Scope) -> bool:
    """Whether pytest or unittest collects it, by its name and place."""
    patterns = function.module.project.layout.pytest.python_functions
    is_named = any(fnmatchcase(function.name, f"{it}*") for it in ("test", *patterns))
    depth = sum(scope.is_function for scope in function.outward())
    return is_named and function.is_function and depth == 1 and not is_fixture(function)


def supplied(function: Scope, name: str) -> Value:
    """What pytest passes to a test or a fixture for one parameter."""
    if not (is_test(function) or is_fixture(function)):
        return UNKNOWN
    fixture, description = (
        find_fixture(function, name),
        libraries.result_of(f"pytest.Fixtures.{name}"),
    )
    if not (fixture or description) or _is_given_otherwise(function, name):
        return UNKNOWN
    if fixture:
        return _provided(fixture)
    return calls.described((description or "").split(), UNKNOWN, None)


def _is_given_otherwise(function: Scope, name: str) -> bool:
    for mark in marks.marks_of(function):
        if "parametrize" in mark.names and _parametrizes(mark, name):
            return True
        # To keep pytest from looking for fixtures, a decorator has to replace the signature.
        decorator = mark.value.scope if mark.value.kind is Kind.FUNCTION else None
        if decorator and decorator.mentioning("__signature__"):
            return True
    return False


def _parametrizes(mark: marks.Mark, name: str) -> bool:
    if mark.lacks(name):
        return False
    listed = mark.argument(0, "argnames")
    spelled = " ".join(naming.strings_in(listed)) if listed else ""
    indirect = mark.argument(2, "indirect")
    is_indirect = indirect and (
        naming.constant(indirect) is True or name in naming.strings_in(indirect)
    )
    return name in spelled.replace(",", " ").split() and not is_indirect


@query(on_cycle=UNKNOWN)
def _provided(fixture: Scope) -> Value:
    value = functions.result_of(functions.undecorated(fixture), None)
    if fixture.yields:
        return value.within()
    return infer.awaited(value) if fixture.is_async else value


def find_fixture(requester: Scope, name: str) -> Scope | None:
    """A fixture that requests its own name gets the one that it overrides."""
    offers = (_offered(scope, name) for scope in _places(requester))
    return next((found for found in offers if found and found is not requester), None)


@query(on_cycle=[])
def fixtures_used(test: Scope) -> list[Scope]:
    """Every fixture that runs for a test, each after those that it requests."""
    ordered: dict[Scope, None] = {}
    entered: set[Scope] = set()

    def visit(requester: Scope, wanted: list[str]) -> None:
        for name in wanted:
            fixture = find_fixture(test, name)
            if fixture in entered:
                fixture = find_fixture(requester, name)
            if fixture and fixture not in entered:
                entered.add(fixture)
                visit(fixture, list(signature(fixture).parameters))
                ordered[fixture] = None

    automatic = [name for scope in reversed(list(_places(test))) for name in _automatic_in(scope)]
    visit(test, [*automatic, *requested_by(test)])
    return list(ordered)


def requested_by(function: Scope) -> list[str]:
    """The fixtures that a test or a fixture names, whether or not they can be found."""
    listings = (mark.call for mark in marks.marks_of(function) if "usefixtures" in mark.names)
    named = [name for call in listings if call for name in naming.strings_in(call)]
    return [*named, *signature(function).parameters]


def _places(requester: Scope) -> Iterator[Scope]:
    for scope in requester.outward():
        if scope.is_class:
            yield from (cls.scope for cls in members.lineage(scope) if cls.scope)
    yield requester.module.scope
    yield from (module.scope for module in plugins.shared_modules(requester.module))


@query(on_cycle=None)
def _offered(scope: Scope, name: str) -> Scope | None:
    if found := _defined_in(scope).get(name):
        return found
    binders = bindings(scope)
    is_imported = any(binder.keyword == "from" for binder in binders.get(name, ()))
    if scope.header is None and (is_imported or STAR in binders):
        value = names.global_value(scope.module, name)
        if value and value.kind is Kind.FUNCTION and value.scope and is_fixture(value.scope):
            return value.scope
    return None


@query(on_cycle={})
def _defined_in(scope: Scope) -> dict[str, Scope]:
    found = {}
    for function in (line.defines for line in scope.statements if line.defines):
        if mark := _fixture_mark(function):
            renamed = naming.constant(mark.argument(None, "name"))
            found[renamed if isinstance(renamed, str) else function.name] = function
    return found


@query(on_cycle=[])
def _automatic_in(scope: Scope) -> list[str]:
    return [
        name
        for name, fixture in _defined_in(scope).items()
        if (mark := _fixture_mark(fixture))
        and naming.constant(mark.argument(None, "autouse")) is True
    ]
