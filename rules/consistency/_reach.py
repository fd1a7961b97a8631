"""Which stores and functions are worth parsing for a test file."""

import fnmatch
import re
from collections.abc import Iterable

from reactlint.api import Module, Scope, Statement, Store, limits, query, screens

from ._call_patterns import split
from ._stores import built_in_stores, is_client_source, is_declared, packages_of

_CALLED_OR_SET = re.compile(r"\w++(?=\s*[(=])")


@query()
def stores_in_reach(module: Module) -> tuple[Store, ...]:
    """Return the declared stores, and built-in ones whose client, write and read are in sight."""
    imported = (
        store for store in built_in_stores() if screens.reaches(module, *packages_of(store))
    )
    return (
        *module.project.settings.stores,
        *(store for store in imported if _may_lag(module, store)),
    )


def _may_lag(module: Module, store: Store) -> bool:
    spelled = _patterns_in_reach(module, store)
    return all(map(spelled.intersection, (store.lagged_reads, store.clients, store.writes)))


@query()
def reading_names(module: Module) -> frozenset[str]:
    """Return the names by which a function of this module can come to a lagged read."""
    return _names_leading_to(module, "lagged_reads")


@query()
def writing_names(module: Module) -> frozenset[str]:
    """Return the names that lead to a write, or to a call that decides whether a store lags."""
    return _names_leading_to(module, "writes", "lagged_only_after", "consistent_when", "mocked_by")


@query()
def settling_names(module: Module) -> frozenset[str]:
    """Return the names that lead to a barrier."""
    return _names_leading_to(module, "barriers")


@query()
def called_names(statement: Statement) -> frozenset[str]:
    """Return the names that a statement may call or pass as keywords, without parsing it."""
    return frozenset(() if statement.defines else _CALLED_OR_SET.findall(statement.code))


def functions_calling(module: Module, names: Iterable[str]) -> set[Scope]:
    """Return the functions that may call one of the names, themselves or in a nested function."""
    return {
        scope
        for name in names
        for statement in module.scope.mentioning(name)
        if name in called_names(statement)
        for scope in statement.scope.outward()
        if scope.is_function
    }


@query()
def _modules_using(module: Module, store: Store) -> list[Module]:
    """Return the modules in which calls of a store's client are looked for."""
    packages = () if is_declared(store, module) else packages_of(store)
    return [
        home for home in screens.modules_around(module, *packages) if not is_client_source(home)
    ]


@query()
def _patterns_in_reach(module: Module, store: Store) -> frozenset[str]:
    return frozenset[str]().union(
        *(_patterns_in(home, store) for home in _modules_using(module, store))
    )


@query()
def _patterns_in(home: Module, store: Store) -> frozenset[str]:
    """Return those of a store's call patterns that the text of a module may spell."""
    listings = (listing for listing in store if isinstance(listing, tuple))
    return frozenset(
        pattern for listing in listings for pattern in listing if split(pattern).may_be_in(home)
    )


def _names_leading_to(module: Module, *keys: str) -> frozenset[str]:
    """Return the names that lead to the calls which the stores list under these keys.

    A wrapper of the product is followed within its own module, and a test helper across modules.
    """
    names: set[str] = set()
    for store in stores_in_reach(module):
        listed = (pattern for key in keys for pattern in getattr(store, key))
        patterns = _patterns_in_reach(module, store).intersection(listed)
        globs = frozenset(split(pattern).name for pattern in patterns) - {"*"}
        names.update(*(_names_in(home, globs) for home in _modules_using(module, store)))
    return screens.helpers_mentioning(module, names) | names if names else frozenset()


@query()
def _names_in(home: Module, globs: frozenset[str]) -> frozenset[str]:
    """Return the words that match, the functions that call one, and their callers in a module."""
    wanted = re.compile("|".join(map(fnmatch.translate, globs)))
    found = latest = home.with_aliases(filter(wanted.match, home.words) if globs else ())
    for _ in range(limits.HELPERS.size):
        latest = frozenset(caller.called_as for caller in functions_calling(home, latest)) - found
        found |= latest
    return found
