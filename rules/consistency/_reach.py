"""Which stores and functions are worth parsing for a test file."""

import fnmatch
import re
from collections.abc import Iterable
from itertools import filterfalse
from operator import attrgetter
from typing import Any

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
    return all(
        any(_may_be_spelled(pattern, module, store) for pattern in patterns)
        for patterns in (store.lagged_reads, store.clients, store.writes)
    )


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
def _groups_using(module: Module, store: Store) -> list[frozenset[Module]]:
    """Return the other modules in which calls of a store's client are looked for."""
    return screens.modules_around(
        module, *(() if is_declared(store, module) else packages_of(store))
    )


def _may_be_spelled(pattern: str, module: Module, store: Store) -> bool:
    """Return True if a module, or one that uses the store for it, has the text of a pattern."""
    groups = _groups_using(module, store)
    return split(pattern).may_be_in(module) or any(
        _may_be_among(module.project, group, pattern) for group in groups
    )


@query()
def _may_be_among(project: Any, group: frozenset[Module], pattern: str) -> bool:
    homes = sorted(filterfalse(is_client_source, group), key=attrgetter("path"))
    return any(map(split(pattern).may_be_in, homes))


def _names_leading_to(module: Module, *keys: str) -> frozenset[str]:
    """Return the names that lead to the calls which the stores list under these keys.

    A wrapper of the product is followed within its own module, and a test helper across modules.
    """
    names: set[str] = set()
    for store in stores_in_reach(module):
        listed = (pattern for key in keys for pattern in getattr(store, key))
        patterns = (pattern for pattern in listed if _may_be_spelled(pattern, module, store))
        globs = frozenset(split(pattern).name for pattern in patterns) - {"*"}
        groups = _groups_using(module, store)
        names |= _names_in(module, globs)
        names.update(*(_names_among(module.project, group, globs) for group in groups))
    return screens.helpers_mentioning(module, names) | names if names else frozenset()


@query()
def _names_among(project: Any, group: frozenset[Module], globs: frozenset[str]) -> frozenset[str]:
    homes = filterfalse(is_client_source, group)
    return frozenset[str]().union(*(_names_in(home, globs) for home in homes))


@query()
def _names_in(home: Module, globs: frozenset[str]) -> frozenset[str]:
    """Return the words that match, the functions that call one, and their callers in a module."""
    wanted = "|".join(map(fnmatch.translate, sorted(globs)))
    found = latest = home.with_aliases(home.words_matching(wanted) if globs else ())
    for _ in range(limits.HELPERS.size):
        latest = frozenset(caller.called_as for caller in functions_calling(home, latest)) - found
        found |= latest
    return found
