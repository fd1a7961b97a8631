"""Which store a call uses, and whether it writes, reads with a lag, or waits for the store."""

import os
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

import libcst as cst

from reactlint.api import (
    Kind,
    Module,
    Site,
    Store,
    Value,
    argument,
    arguments,
    class_names,
    constant,
    is_named,
    last_name,
    query,
    read_stores,
    screens,
    value_of,
)

from ._call_patterns import Match, match, split, telltales


class Access(NamedTuple):
    """One call on a store's client, or on a handle that came from the client."""

    store: Store
    client: Value
    method: str
    calls: list[Site[cst.Call]]
    """This call, then those that made its receiver."""
    is_on_handle: bool
    """False for a method of some result, such as `.get` on a response."""

    def matches(self, patterns: tuple[str, ...]) -> Match:
        return match(patterns, self.method, self.calls)

    @property
    def writes(self) -> bool:
        return self.is_on_handle and self.matches(self.store.writes) is Match.YES

    @property
    def lags(self) -> bool:
        conditional = tuple(it for it in self.store.direct_reads if split(it)[1])
        is_lagged = self.is_on_handle and self.matches(self.store.lagged_reads) is Match.YES
        return is_lagged and not self.matches(conditional)

    @property
    def partition(self) -> dict[str, str]:
        """The index, table or collection that it names, where that is a constant."""
        found = {}
        for call in self.calls:
            for key in self.store.partition_keys:
                is_handle = call is not self.calls[0] and last_name(call.node) == key
                name = constant(argument(call, 0 if is_handle else None, key))
                if isinstance(name, str) and "*" not in name and "," not in name:
                    found[key] = name
        return found


@cache
def built_in_stores() -> tuple[Store, ...]:
    return read_stores(os.path.join(os.path.dirname(__file__), "stores.toml"))


@query()
def stores_in_reach(module: Module) -> list[Store]:
    return [
        *module.project.settings.stores,
        *(it for it in built_in_stores() if _may_lag_in(module, it)),
    ]


def _may_lag_in(module: Module, store: Store) -> bool:
    """Its package is imported, and the words of a client and of a lagged read are in reach."""
    packages = {client.partition(".")[0] for client in store.clients}
    return screens.reaches(module, *packages, *(f"{it}_dsl" for it in packages)) and all(
        any(screens.reaches_text(module, text) for it in patterns for text in telltales(it))
        for patterns in (store.clients, store.lagged_reads)
    )


def accesses_at(call: Site[cst.Call], callee: Value, module: Module) -> Iterator[Access]:
    """`module` is the one being linted. A client may have several profiles."""
    for store in stores_in_reach(module):
        if access := _method_access(store, call, callee, module):
            yield access
        elif callee.kind is Kind.EXTERNAL and any(
            split(it)[0] == callee.name for it in (*store.writes, *store.lagged_reads)
        ):
            first = argument(call, 0, "client")
            if first and (client := _find_client(store, value_of(first), module)):
                yield Access(store, client, callee.name, [call], is_on_handle=True)


def _find_client(store: Store, value: Value, module: Module) -> Value | None:
    return next((it for it in value.trail() if _is_client(store, it, module)), None)


def _method_access(
    store: Store, call: Site[cst.Call], callee: Value, module: Module
) -> Access | None:
    client = _find_client(store, callee.base, module) if callee.base else None
    if client is None:
        return None
    runs: list[list[str]] = [[]]
    calls = [call]
    for value in callee.trail():
        if value.step == "()" and value.site and type(value.site.node) is cst.Call:
            calls.append(value.site)
        if value is client:
            break
        if value.step in ("()", "[]"):
            runs.append([])
        elif value.step:
            runs[-1].insert(0, value.step)
    handles = [run[-1] for run in runs[1:] if run]
    is_on_handle = all(any(fnmatchcase(it, known) for known in store.handles) for it in handles)
    return Access(store, client, ".".join(runs[0]), calls, is_on_handle)


def _is_client(store: Store, value: Value, module: Module) -> bool:
    if value.step == "()" and value.base and value.site:
        # A function that makes a client, such as `boto3.resource("dynamodb")`.
        is_library = value.base.kind is Kind.EXTERNAL or store in module.project.settings.stores
        made_by = value.base.origin.replace(".()", "") if is_library else ""
        if made_by and match(store.clients, made_by, [value.site]) is Match.YES:
            return True
    if value.kind not in (Kind.INSTANCE, Kind.CLASS):
        return False
    if store in module.project.settings.stores:
        return is_named(value, store.clients, module)
    return any(fnmatchcase(name, it) for name in class_names(value) for it in store.clients)


def is_same_client(one: Access, other: Access) -> bool:
    if one.client.identity == other.client.identity:
        return True
    # A model class and its instances speak for one table or index.
    if one.client.scope and one.client.name == other.client.name:
        return Kind.CLASS in (one.client.kind, other.client.kind)
    given = (value_of(it).identity for call in other.calls[1:] for it in arguments(call))
    return one.client.identity in given


def is_same_place(one: Access, other: Access) -> bool:
    mine, theirs = one.partition, other.partition
    differs = any(theirs.get(key, name) != name for key, name in mine.items())
    return not differs and is_same_client(one, other)
