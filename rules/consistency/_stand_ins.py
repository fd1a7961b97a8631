"""Decide whether a test's store cannot lag: it is mocked, embedded or declared consistent."""

from collections.abc import Container, Iterator, Sequence
from typing import Any

import libcst as cst

from reactlint.api import (
    Kind,
    Scope,
    Site,
    Step,
    arguments,
    calls_in,
    flow,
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


def is_consistent(access: Access, function: Scope) -> bool:
    """Return True if a setting, or the way in which the client is made, rules out a lag."""
    module, store = function.module, access.store
    if is_named(access.client, module.project.settings.consistent_stores, module):
        return True
    calls = _constructions(access, function)
    names = (
        name for call in calls for given in arguments(call) for name in names_that_count(given)
    )
    return any(name in vocabulary.STAND_IN for name in names) or any(
        match(store.consistent_when, last_name(call.node), [call]) for call in calls
    )


def names_that_count(expression: Site[Any]) -> Iterator[str]:
    """Yield the names in an expression. For a local variable, yield those in its value instead."""
    non_local = flow.non_local_names_in(expression.statement)
    for name in expression.find(cst.Name):
        if name in non_local:
            yield name.node.value
        elif (source := flow.source_of(name)) != name:
            yield from (part.node.value for part in source.find(cst.Name))


def _constructions(access: Access, function: Scope) -> list[Site[cst.Call]]:
    """Return the calls that make the client. There are several if branches make it."""
    link, client = access.route[-1], access.client
    maker = client.base.function if client.base and link.step == "()" else None
    if link.site and link.step == "()" and not maker:
        return [link.site]
    scopes = [maker] if maker else [*set_up_of(function).before, function]
    words = scopes[0].module.with_aliases([client.name.rpartition(".")[2]])
    statements = (step for scope in scopes for word in words for step in scope.mentioning(word))
    calls = (call for statement in statements for call in calls_in(statement))
    return [call for call in calls if is_client(access.store, route_to(call), call.module)]


def is_mocked(read: Access, steps: Sequence[Step], function: Scope, helpers: set[Scope]) -> bool:
    """Return True if the store may be a fake. `steps` are the write and the read."""
    store, scopes = read.store, [function, *helpers]
    if not is_test(function) and screens.reaches(function.module, *store.mocked_by):
        return True  # The set-up of the tests that call this helper cannot be seen from here.
    signs: list[Container[str]] = [store.mocked_by, vocabulary.FAKE_SERVER]
    makers = (call.module for call in _constructions(read, function))
    is_made_by_tests = any(module.project.is_test_code(module.path) for module in makers)
    if not is_made_by_tests and read.client.kind is not Kind.CLASS:
        signs.append(vocabulary.STAND_IN)  # Any mock may have taken the client's place.
    if any(set_up_of(scope).uses(sign) for scope in scopes for sign in signs):
        return True
    packages = () if is_declared(store, function.module) else packages_of(store)
    on_the_way = {*packages, read.client.name.rpartition(".")[2]}
    for call in (call for step in steps for call in step.path):
        on_the_way.update(name.node.value for name in call.at(call.node.func).find(cst.Name))
    on_the_way -= {"self", "cls"}
    paths = (path for scope in (*set_up_of(function).before, *scopes) for path in _replaced(scope))
    replaced = (name for path in paths for name in path.split("."))
    return any(name in vocabulary.TRANSPORT or name in on_the_way for name in replaced)


@query(on_cycle=[])
def _replaced(function: Scope) -> list[str]:
    """Return the dotted paths that a function patches, or assigns a mock or a function to."""
    decorators = (decorator for scope in function.outward() for decorator in scope.decorators)
    sites = map(Site.of, (*decorators, *function.statements))
    return [path for site in sites for path in _replaced_at(site)]


def _replaced_at(site: Site[Any]) -> Iterator[str]:
    yield from (patch.path for call in site.find(cst.Call) if (patch := patch_at(call)))
    if type(site.node) is cst.Assign:
        kind = route_to(site.at(site.node.value))[0].value.kind
        targets = (site.at(target.target).path for target in site.node.targets)
        if kind in (Kind.MOCK, Kind.ASYNC_MOCK, Kind.FUNCTION, Kind.CALLABLE):
            yield from (path for path in targets if "." in path)
