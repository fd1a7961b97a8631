"""Finds pytest's fixtures, in the order that pytest looks for them."""

from __future__ import annotations

from collections.abc import Iterator

from reactlint.base.query import query
from reactlint.inference import (
    calls,
    collection,
    functions,
    given,
    libraries,
    marks,
    members,
    names,
    naming,
    overloads,
    plugins,
    results,
)
from reactlint.inference.values import UNKNOWN, Kind, Lazy, Value, merge
from reactlint.syntax.bindings import bindings
from reactlint.syntax.imports import STAR
from reactlint.syntax.signature import signature
from reactlint.syntax.site import Frame
from reactlint.syntax.tree import Scope


def supplied(function: Scope, name: str) -> Value:
    """Return what pytest passes to a test or a fixture for one parameter."""
    if not (collection.is_test(function) or collection.is_fixture(function)):
        return UNKNOWN
    if value := given.given_to(function, name):
        return value
    cls = function.parent if function.parent and function.parent.is_class else None
    if cls and collection.is_test(function) and _is_a_test_case(cls):
        return UNKNOWN  # Only a decorator can pass arguments to a `TestCase`'s method.
    subclasses = collection.subclasses_of(cls) if cls and not collection.is_collected(cls) else []
    return merge(_requested(function, place, function, name) for place in subclasses or [function])


def _is_a_test_case(cls: Scope) -> bool:
    return "unittest.TestCase" in members.class_names(functions.undecorated(cls))


def _requested(test: Scope, place: Scope, requester: Scope, name: str) -> Value:
    """Return what a requester gets for a fixture's name, looked up from the test's `place`."""
    if requester is not test and (value := given.given_to(test, name)):
        return value
    if fixture := _find(place, requester, name):
        is_usual = not _sees_other_fixtures(test, place, fixture)
        return _provided(fixture) if is_usual else _provided_to(test, place, fixture)
    description = _of_a_plugin(test, name)
    return calls.described(description.split(), UNKNOWN, None) if description else UNKNOWN


def _of_a_plugin(test: Scope, name: str) -> str | None:
    """Return the description of a plugin's fixture, choosing between its sync and async forms."""
    plain, usual = libraries.fixture(name, False), libraries.fixture(name, test.is_async)
    if plain == usual or not _imports_module_of(test, plain):
        return usual
    return None if _imports_module_of(test, usual) else plain


def _imports_module_of(test: Scope, description: str | None) -> bool:
    """Return True if a test's module imports the module of the described class."""
    module_name = (description or "").rpartition(".")[0]
    imports = (
        imported for statement in test.module.mentioning("import") for imported in statement.imports
    )
    return any(
        module_name in (imported.module, f"{imported.module}.{imported.member}")
        for imported in imports
    )


@query(on_cycle=False)
def _sees_other_fixtures(test: Scope, place: Scope, fixture: Scope) -> bool:
    """Return True if a test overrides something that a fixture requests, directly or not."""
    for name in signature(fixture).parameters:
        found, usual = _find(place, fixture, name), find_fixture(fixture, name)
        if not (found.is_same_as(usual) if found and usual else found is usual):
            return True
        if found and (given.given_to(test, name) or _sees_other_fixtures(test, place, found)):
            return True
    return False


@query(on_cycle=UNKNOWN)
def _provided(fixture: Scope) -> Value:
    """Return a fixture's value for a test that overrides nothing that the fixture requests."""
    return _value_of_fixture(fixture, Frame(fixture, None, None, 1))


@query(on_cycle=UNKNOWN)
def _provided_to(test: Scope, place: Scope, fixture: Scope) -> Value:
    """Return a fixture's value, with its own requests resolved from the test's position."""
    frame = Frame(fixture, None, None, 1)
    for name in signature(fixture).parameters:
        if name not in ("self", "cls"):
            frame.arguments[name] = Lazy(_requested, test, place, fixture, name)
    return _value_of_fixture(fixture, frame)


def _value_of_fixture(fixture: Scope, frame: Frame) -> Value:
    declared = Lazy(overloads.declared_for, functions.undecorated(fixture), None)
    value = results.body_first(results.from_body(fixture, frame), declared)
    return value.within() if fixture.yields else value


def find_fixture(requester: Scope, name: str) -> Scope | None:
    """Return the fixture that a test or another fixture gets for a name, or None."""
    return _find(requester, requester, name)


def _find(place: Scope, requester: Scope, name: str) -> Scope | None:
    """Return the fixture of a name. One that requests its own name gets the one it overrides."""
    candidates = _fixtures_named(place, name)
    return next(
        iter(
            candidates[candidates.index(requester) + 1 :] if requester in candidates else candidates
        ),
        None,
    )


@query(on_cycle=[])
def _fixtures_named(place: Scope, name: str) -> list[Scope]:
    """Return every fixture of a name that is visible from a scope, nearest first."""
    scopes = [
        *_lookup_scopes(place),
        *(plugin.scope for plugin in plugins.installed_offering(place.module, name)),
    ]
    return list(dict.fromkeys(filter(None, (_fixture_in(scope, name) for scope in scopes))))


@query(on_cycle=[])
def fixtures_used(test: Scope) -> list[Scope]:
    """Return every fixture that runs for a test, each after those that it requests."""
    ordered: dict[Scope, None] = {}
    entered: set[Scope] = set()
    automatic = [
        name for scope in reversed(list(_lookup_scopes(test))) for name in _autouse_in(scope)
    ]
    pending = [(test, iter([*automatic, *requested_by(test)]))]
    while pending:
        requester, wanted = pending[-1]
        name = next(wanted, None)
        if name is None:
            ordered[pending.pop()[0]] = None
        elif (fixture := _find(test, requester, name)) and fixture not in entered:
            entered.add(fixture)
            pending.append((fixture, iter(signature(fixture).parameters)))
    return [fixture for fixture in ordered if fixture is not test]


def requested_by(function: Scope) -> list[str]:
    """Return the fixtures that a test or a fixture names, whether or not they can be found."""
    listings = (mark.call for mark in marks.marks_of(function) if "usefixtures" in mark.names)
    named = [name for call in listings if call for name in naming.strings_in(call)]
    return [*named, *signature(function).parameters]


def _lookup_scopes(requester: Scope) -> Iterator[Scope]:
    """Yield the classes and modules in which pytest looks for fixtures, nearest first."""
    for scope in requester.outward():
        if scope.is_class:
            yield from (cls.scope for cls in members.lineage(scope) if cls.scope)
        elif scope.header is None or collection.is_describe_block(scope):
            yield scope
    yield from (module.scope for module in plugins.shared_modules(requester.module))


@query(on_cycle=None)
def _fixture_in(scope: Scope, name: str) -> Scope | None:
    if found := _defined_in(scope).get(name):
        return found
    binders = bindings(scope)
    is_imported = any(binder.keyword == "from" for binder in binders.get(name, ()))
    if scope.header is None and (is_imported or STAR in binders):
        value = names.global_value(scope.module, name)
        if (
            value
            and value.kind is Kind.FUNCTION
            and value.scope
            and collection.is_fixture(value.scope)
        ):
            return value.scope
    return None


@query(on_cycle={})
def _defined_in(scope: Scope) -> dict[str, Scope]:
    found = {}
    for function in (statement.defines for statement in scope.statements if statement.defines):
        if mark := collection.fixture_mark(function):
            renamed = naming.constant(mark.argument(None, "name"))
            found[renamed if isinstance(renamed, str) else function.name] = function
    return found


@query(on_cycle=[])
def _autouse_in(scope: Scope) -> list[str]:
    marked = (
        (name, collection.fixture_mark(fixture)) for name, fixture in _defined_in(scope).items()
    )
    return [
        name
        for name, mark in marked
        if mark and naming.constant(mark.argument(None, "autouse")) is True
    ]
