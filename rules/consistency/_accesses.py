"""Find which store a call uses, and whether the call writes, reads with a lag, or waits."""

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
    last_name,
    query,
    stream_check,
    value_of,
    vocabulary,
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
    """The links from the method back to the client, which is last."""

    @property
    def client(self) -> Value:
        return self.route[-1].value

    @property
    def calls(self) -> list[Site[cst.Call]]:
        """Return this call, followed by the calls that made its receiver."""
        return [self.call, *(link.site for link in self.route if link.step == "()" and link.site)]

    def matches(self, patterns: Sequence[str]) -> Match:
        return match(patterns, self.method, self.calls, self.store.option_keys)

    @property
    def writes(self) -> bool:
        return self.matches(self.store.writes) is Match.YES

    @property
    def lags(self) -> bool:
        conditional = [pattern for pattern in self.store.direct_reads if split(pattern).keyword]
        return self.matches(self.store.lagged_reads) is Match.YES and not self.matches(conditional)

    @property
    def may_settle(self) -> bool:
        """Return True if the call may be a barrier, which waits until writes are visible."""
        return bool(self.matches(self.store.barriers))

    def shares_a_server_with(self, other: "Access") -> bool:
        """Return True for two clients of one kind of store, whatever their classes."""
        return self.store is other.store or self.store.name == other.store.name != ""

    def shares_a_client_with(self, other: "Access") -> bool:
        mine, theirs = self.client, other.client
        given = (value_of(passed) for call in other.calls[1:] for passed in arguments(call))
        if self.store is not other.store and self.store.clients == other.store.clients:
            return False  # Two profiles of one client describe different things.
        # A model class and its instances all refer to one table or index.
        is_model = mine.name == theirs.name and Kind.CLASS in (mine.kind, theirs.kind)
        return self.shares_a_server_with(other) and (
            is_model or any(mine.identity == value.identity for value in (theirs, *given))
        )


@query(on_cycle=[])
def accesses_at(call: Site[cst.Call], stores: tuple[Store, ...]) -> list[Access]:
    """Return the call as an access to each of the stores that describe its client."""
    return [access for store in stores if (access := _access(store, call))]


def is_named_as_a_barrier(call: Site[cst.Call]) -> bool:
    """Return True for a call such as `wait_until_indexed()` or `load(refresh=True)`."""
    names = (last_name(call.node), *(last_name(given.keyword) for given in call.node.args))
    if not any(name in vocabulary.BARRIER for name in names):
        return False
    # `wait_for(write(), 5)` and `should(write()).emit().wait()` wait only for that call.
    is_stream_check = any(map(stream_check, call.at(call.node.func).find(cst.Call)))
    is_given_a_call = any(type(given.node) is cst.Call for given in arguments(call))
    return not is_stream_check and not (is_given_a_call and names[0] in ("wait", "wait_for"))


def _access(store: Store, call: Site[cst.Call]) -> Access | None:
    callee, module = callee_of(call), call.module
    written_here = callee.function and not is_client_source(callee.function.module)
    # This is an override or a wrapper, so its body shows what it does.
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
    """Return the name under which a function such as `elasticsearch.helpers.bulk` is listed."""
    module_name, _, last = callee.name.rpartition(".")
    listed = (split(pattern).method for pattern in (*store.writes, *store.lagged_reads))
    wanted = f"{module_name.partition('.')[0]}.*{last}"
    is_free = callee.kind in (Kind.EXTERNAL, Kind.FUNCTION) and not callee.bound
    return (
        next(
            (name for name in listed if name.endswith(f".{last}") and fnmatchcase(name, wanted)), ""
        )
        if is_free
        else ""
    )


def _route_to_client(store: Store, route: list[Link], module: Module) -> list[Link]:
    """Return the route up to the farthest client from which only handles lead to the call.

    So `.get` on a response is not an access, although the response came from a client.
    """
    found: list[Link] = []
    for length in range(2, len(route) + 1):
        handles = [names[-1] for names in _names_of_calls(route[:length])[1:] if names]
        if not all(any(fnmatchcase(name, known) for known in store.handles) for name in handles):
            break
        if is_client(store, route[length - 1 :], module):
            found = route[:length]
            maker = found[-1].value.base
            if found[-1].step == "()" and maker and maker.kind is Kind.CLASS:
                break  # Each call of a class makes a client of its own.
    return found


def _names_of_calls(route: list[Link]) -> list[list[str]]:
    """Return `[["indices", "refresh"], ["options"]]` for `client.options().indices.refresh`."""
    runs: list[list[str]] = [[]]
    for link, _ in pairwise(route):
        if link.step == "()":
            runs.append([])
        elif link.step.isidentifier():
            runs[-1].insert(0, link.step)
    return runs


def is_client(store: Store, route: list[Link], module: Module) -> bool:
    """Return True if the first link of a route is a client of the store."""
    value, made = route[0].value, route[0].site
    if route[0].step == "()" and made and route[1:]:
        # A function may make the client, as `boto3.resource("dynamodb")` does.
        maker = route[1].value
        names = (maker.name, maker.origin.replace(".()", ""), _as_imported(made))
        if any(match(store.clients, name, [made]) is Match.YES for name in names):
            return True
    if value.kind is Kind.UNION:
        return all(is_client(store, [Link("", item(), None)], module) for item in value.items)
    if value.kind not in (Kind.INSTANCE, Kind.CLASS):
        return False
    if is_declared(store, module):
        return is_named(value, store.clients, module)
    return any(fnmatchcase(name, glob) for name in class_names(value) for glob in store.clients)


def _as_imported(call: Site[cst.Call]) -> str:
    """Return the callee's dotted name as the module imports it, without following the import."""
    first, dot, rest = call.at(call.node.func).path.partition(".")
    imports = (
        imported for binder in binders_of(call.module.scope, first) for imported in binder.imports
    )
    found = next(
        (imported for imported in imports if imported.binds == first and not imported.level), None
    )
    return f"{found.module}.{found.member}".rstrip(".") + dot + rest if found else ""
