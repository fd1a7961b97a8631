"""Which store a call uses, and whether it writes, reads with a lag, or waits for the store."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import pairwise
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
    binders_of,
    callee_of,
    class_names,
    is_named,
    query,
    value_of,
)

from ._call_patterns import Match, match, split
from ._routes import Link, route_to
from ._stores import is_client_source, is_declared


class Access(NamedTuple):
    """One call on a store's client, or on a handle that came from the client."""

    store: Store
    method: str
    call: Site[cst.Call]
    route: list[Link]
    """From the method back to the client, which is last."""

    @property
    def client(self) -> Value:
        return self.route[-1].value

    @property
    def calls(self) -> list[Site[cst.Call]]:
        """This call, then those that made its receiver."""
        return [self.call, *(it.site for it in self.route if it.step == "()" and it.site)]

    def matches(self, patterns: Sequence[str]) -> Match:
        return match(patterns, self.method, self.calls, self.store.option_keys)

    @property
    def writes(self) -> bool:
        return self.matches(self.store.writes) is Match.YES

    @property
    def lags(self) -> bool:
        conditional = [it for it in self.store.direct_reads if split(it).keyword]
        return self.matches(self.store.lagged_reads) is Match.YES and not self.matches(conditional)

    @property
    def may_settle(self) -> bool:
        return bool(self.matches(self.store.barriers))

    def shares_a_server_with(self, other: "Access") -> bool:
        """Clients of one store usually do, whatever their class."""
        return self.store is other.store or self.store.name == other.store.name != ""

    def shares_a_client_with(self, other: "Access") -> bool:
        mine, theirs = self.client, other.client
        given = (value_of(it) for call in other.calls[1:] for it in arguments(call))
        if self.store is not other.store and self.store.clients == other.store.clients:
            return False  # Two profiles of one client describe different things.
        # A model class and its instances speak for one table or index.
        is_model = mine.name == theirs.name and Kind.CLASS in (mine.kind, theirs.kind)
        return self.shares_a_server_with(other) and (
            is_model or any(mine.identity == it.identity for it in (theirs, *given))
        )


@query(on_cycle=[])
def accesses_at(call: Site[cst.Call], stores: tuple[Store, ...]) -> list[Access]:
    """A client may have several profiles."""
    return [access for store in stores if (access := _access(store, call))]


def _access(store: Store, call: Site[cst.Call]) -> Access | None:
    callee, module = callee_of(call), call.module
    written_here = callee.function and not is_client_source(callee.function.module)
    if written_here and not is_declared(store, module):
        return None  # An override or a wrapper: its body tells what it does.
    route = route_to(call.at(call.node.func))
    if to_client := _route_to_client(store, route, module):
        return Access(store, ".".join(_names_of_calls(to_client)[0]), call, to_client)
    name, given = _function_of(store, callee), argument(call, 0, "client")
    if name and given and (found := _route_to_client(store, route[:1] + route_to(given), module)):
        return Access(store, name, call, found)
    return None


def _function_of(store: Store, callee: Value) -> str:
    """Such as `elasticsearch.helpers.bulk`, which is defined in a module below `helpers`."""
    home, _, last = callee.name.rpartition(".")
    listed = (split(it).method for it in (*store.writes, *store.lagged_reads) if f".{last}" in it)
    wanted = f"{home.partition('.')[0]}.*{last}"
    is_free = callee.kind in (Kind.EXTERNAL, Kind.FUNCTION) and not callee.bound
    return next((it for it in listed if is_free and fnmatchcase(it, wanted)), "")


def _route_to_client(store: Store, route: list[Link], module: Module) -> list[Link]:
    """The farthest client from which only handles lead here: `.get` on a response is no access."""
    found: list[Link] = []
    for length in range(2, len(route) + 1):
        handles = [names[-1] for names in _names_of_calls(route[:length])[1:] if names]
        if not all(any(fnmatchcase(it, known) for known in store.handles) for it in handles):
            break
        if is_client(store, route[length - 1 :], module):
            found = route[:length]
            maker = found[-1].value.base
            if found[-1].step == "()" and maker and maker.kind is Kind.CLASS:
                break  # Each call of a class makes a client of its own.
    return found


def _names_of_calls(route: list[Link]) -> list[list[str]]:
    """`[["indices", "refresh"], ["options"]]` for `client.options().indices.refresh`."""
    runs: list[list[str]] = [[]]
    for link, _ in pairwise(route):
        if link.step == "()":
            runs.append([])
        elif link.step.isidentifier():
            runs[-1].insert(0, link.step)
    return runs


def is_client(store: Store, route: list[Link], module: Module) -> bool:
    value, made = route[0].value, route[0].site
    if route[0].step == "()" and made and route[1:]:
        # A function that makes a client, such as `boto3.resource("dynamodb")`.
        maker = route[1].value
        names = (maker.name, maker.origin.replace(".()", ""), _as_imported(made))
        if any(match(store.clients, name, [made]) is Match.YES for name in names):
            return True
    if value.kind is Kind.UNION:
        return all(is_client(store, [Link("", it(), None)], module) for it in value.items)
    if value.kind not in (Kind.INSTANCE, Kind.CLASS):
        return False
    if is_declared(store, module):
        return is_named(value, store.clients, module)
    return any(fnmatchcase(name, it) for name in class_names(value) for it in store.clients)


def _as_imported(call: Site[cst.Call]) -> str:
    """The callee's dotted name by the module's imports, whatever its source does to it."""
    first, dot, rest = call.at(call.node.func).path.partition(".")
    imports = (it for line in binders_of(call.module.scope, first) for it in line.imports)
    found = next((it for it in imports if it.binds == first and not it.level), None)
    return f"{found.module}.{found.member}".rstrip(".") + dot + rest if found else ""
