"""Whether a test's store is no real server: mocked, recorded, embedded or declared consistent."""

from collections.abc import Iterator, Sequence
from typing import Any

import libcst as cst

from reactlint.api import (
    Kind,
    Scope,
    Site,
    Step,
    calls_in,
    is_named,
    is_test,
    last_name,
    patch_at,
    query,
    screens,
    set_up_of,
    vocabulary,
)

from ._accesses import Access, is_client
from ._call_patterns import match
from ._routes import route_to
from ._stores import is_declared, packages_of


def is_consistent(read: Access, function: Scope) -> bool:
    """By a setting, or by the way in which its client is made."""
    module, store = function.module, read.store
    if is_named(read.client, module.project.settings.consistent_stores, module):
        return True
    made = _constructions(read, function)
    names = (it.node.value for call in made for arg in call.node.args for it in _names(call, arg))
    return any(name in vocabulary.STAND_IN for name in names) or any(
        match(store.consistent_when, last_name(call.node), [call]) for call in made
    )


def _names(call: Site[cst.Call], arg: cst.Arg) -> list[Site[cst.Name]]:
    return call.at(arg.value).find(cst.Name)


def _constructions(access: Access, function: Scope) -> list[Site[cst.Call]]:
    """Where branches make the client, each of them."""
    link, client = access.route[-1], access.client
    maker = client.base.function if client.base and link.step == "()" else None
    if link.site and link.step == "()" and not maker:
        return [link.site]
    scopes = [maker] if maker else [*set_up_of(function).before, function]
    words = scopes[0].module.with_aliases([client.name.rpartition(".")[2]])
    lines = (line for scope in scopes for word in words for line in scope.mentioning(word))
    calls = (call for line in lines for call in calls_in(line))
    return [it for it in calls if is_client(access.store, route_to(it), it.module)]


def is_mocked(read: Access, steps: Sequence[Step], function: Scope, helpers: set[Scope]) -> bool:
    """`steps` are the write and the read, and `helpers` those that have run for the test."""
    store, scopes = read.store, [function, *helpers]
    if not is_test(function) and screens.reaches(function.module, *store.mocked_by):
        return True  # What prepares the tests that call it is out of sight.
    if any(
        set_up_of(it).uses(by) for it in scopes for by in (store.mocked_by, vocabulary.FAKE_SERVER)
    ):
        return True
    made = _constructions(read, function)
    is_made_by_tests = any(it.module.project.is_test_code(it.module.path) for it in made)
    may_be_any_object = not is_made_by_tests and read.client.kind is not Kind.CLASS
    if may_be_any_object and any(set_up_of(it).uses(vocabulary.STAND_IN) for it in scopes):
        return True
    packages = () if is_declared(store, function.module) else packages_of(store)
    on_the_way = {*packages, read.client.name.rpartition(".")[2]}
    for call in (call for step in steps for call in step.path):
        on_the_way.update(it.node.value for it in call.at(call.node.func).find(cst.Name))
    replaced = (it for scope in (*set_up_of(function).before, *scopes) for it in _replaced(scope))
    return any(
        name in vocabulary.TRANSPORT or name in on_the_way - {"self", "cls"}
        for path in replaced
        for name in path.split(".")
    )


@query(on_cycle=[])
def _replaced(function: Scope) -> list[str]:
    """The dotted paths that it patches, or assigns a mock or a function to."""
    decorators = (line for scope in function.outward() for line in scope.decorators)
    lines = (*decorators, *function.statements)
    return [path for line in lines for path in _replaced_in(Site.of(line))]


def _replaced_in(line: Site[Any]) -> Iterator[str]:
    yield from (patch.path for call in line.find(cst.Call) if (patch := patch_at(call)))
    if type(line.node) is cst.Assign:
        kind = route_to(line.at(line.node.value))[0].value.kind
        targets = (line.at(it.target).path for it in line.node.targets)
        if kind in (Kind.MOCK, Kind.ASYNC_MOCK, Kind.FUNCTION, Kind.CALLABLE):
            yield from (path for path in targets if "." in path)
