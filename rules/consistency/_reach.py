"""Which stores and functions are worth parsing for a test file. Nothing here gives a verdict."""

import fnmatch
import re
from collections.abc import Iterable

from reactlint.api import Module, Scope, Statement, Store, limits, query, screens, steps_of

from ._call_patterns import longest_literal, split
from ._stores import built_in_stores, is_client_source, packages_of

_CALLED_OR_SET = re.compile(r"\w++(?=\s*[(=])")


@query()
def stores_in_reach(module: Module) -> tuple[Store, ...]:
    built_in = (it for it in built_in_stores() if screens.reaches(module, *packages_of(it)))
    return (*module.project.settings.stores, *(it for it in built_in if _may_lag_in(module, it)))


def _may_lag_in(module: Module, store: Store) -> bool:
    needed = (store.lagged_reads, store.clients, store.writes)
    return all(any(_is_in_reach(module, it) for it in patterns) for patterns in needed)


def _is_in_reach(module: Module, pattern: str) -> bool:
    parts = split(pattern)
    homes = _homes(module, parts.telltales)
    # Of `read*reference`, the telltale is only the longest piece.
    is_partial = "*" in parts.keyword.strip("*") and not parts.may_be_left_out
    return any(_spells(it, parts.keyword) for it in homes) if is_partial else bool(homes)


@query()
def _spells(module: Module, glob: str) -> bool:
    return bool(fnmatch.filter(module.text.split(), f"*{glob}*"))


def _homes(module: Module, texts: list[str]) -> list[Module]:
    return [it for it in steps_of(module.scope).modules_holding(texts) if not is_client_source(it)]


@query()
def reading_names(module: Module) -> frozenset[str]:
    """The words by which a function of this module can come to a lagged read."""
    return _leading_to(module, (it for one in stores_in_reach(module) for it in one.lagged_reads))


@query()
def writing_names(module: Module) -> frozenset[str]:
    """Also those that lead to what decides whether a store lags at all."""
    listings = (
        (*it.writes, *it.lagged_only_after, *it.consistent_when, *it.mocked_by)
        for it in stores_in_reach(module)
    )
    return _leading_to(module, (it for listed in listings for it in listed if it[:3] != "*(*"))


@query()
def settling_names(module: Module) -> frozenset[str]:
    return _leading_to(module, (it for one in stores_in_reach(module) for it in one.barriers))


@query()
def names_in(statement: Statement) -> frozenset[str]:
    """Those that may be called, or be given as keywords."""
    return frozenset(() if statement.defines else _CALLED_OR_SET.findall(statement.code))


def users_of(module: Module, names: Iterable[str]) -> set[Scope]:
    """The functions that hold one, in their own statements or in a nested function's."""
    lines = (it for name in names for it in module.scope.mentioning(name) if name in names_in(it))
    return {scope for line in lines for scope in line.scope.outward() if scope.is_function}


def _leading_to(module: Module, patterns: Iterable[str]) -> frozenset[str]:
    """A product's wrapper is followed within its own module, test helpers across modules."""
    names: set[str] = set()
    for pattern in {split(it) for it in patterns if _is_in_reach(module, it)}:
        method = pattern.method.rpartition(".")[2]
        glob = pattern.keyword if method == "*" and pattern.keyword.isidentifier() else method
        names.update(*(_users(it, glob) for it in _homes(module, [longest_literal(glob)])))
    return frozenset(names) | screens.helpers_mentioning(module, names) if names else frozenset()


@query()
def _users(home: Module, glob: str) -> frozenset[str]:
    """The words that match, the functions that hold one, and their callers in this module."""
    found = latest = home.with_aliases(fnmatch.filter(home.words, glob))
    for _ in range(limits.HELPERS.size):
        latest = frozenset(it.called_as for it in users_of(home, latest)) - found
        found |= latest
    return found
