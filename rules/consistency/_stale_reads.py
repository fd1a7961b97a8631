"""Reads that may not see an earlier write yet."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import libcst as cst

from reactlint.api import (
    Kind,
    Module,
    Scope,
    Site,
    Statement,
    Step,
    Store,
    Value,
    argument,
    arguments,
    callee_of,
    calls_in,
    checks_in,
    class_names,
    constant,
    flow,
    in_poll,
    is_asserted_later,
    is_named,
    last_name,
    lineage,
    query,
    receiver,
    set_up_of,
    sleep_at,
    steps_of,
    stream_check,
    value_of,
    vocabulary,
)

from ._call_patterns import Match
from ._stores import Access, accesses_at, is_same_place, stores_in_reach

_CONSISTENT_CLIENTS = frozenset(
    """aiomysql aiosqlite asyncmy asyncpg beanie chromadb databases django duckdb fakeredis
    lancedb motor mysql ormar peewee piccolo psycopg psycopg2 pymongo pymysql redis sqlalchemy
    sqlite3 sqlmodel tortoise valkey weaviate""".split()
)
_DEFER_WORK = ("call_later", "call_soon", "create_task", "ensure_future", "Timer", "Thread")
_COLLECTIONS = ("dict", "list", "set", "defaultdict", "deque", "OrderedDict")
_RECORDERS = ("vcr", "use_cassette", "respx", "responses")
_REMEMBERED = 30
_GUESSED = Store(
    name="",
    advice="read the item directly, or wait until the query shows it; "
    "if this store is consistent, list it under `consistent-stores`",
)


class StaleRead(NamedTuple):
    store: Store
    write: Step
    read: Step


def stale_reads(test: Scope) -> Iterator[StaleRead]:
    module = test.module
    queries = (line for line in test.statements if "query" in line.code or "search" in line.code)
    reads = (call for line in queries for call in calls_in(line) if _may_lag(call, callee_of(call)))
    if not stores_in_reach(module) and not any(reads):
        return
    known, guessed = _KnownStores(test), _GuessedStores()
    entered: Step | None = None
    for step in steps_of(test):
        if entered and step.path[: len(entered.path)] == entered.path:
            continue  # What a declared store does inside its own methods is its business.
        accesses = list(accesses_at(step.call, step.callee, module))
        entered = step if accesses and step.callee.scope else None
        is_polled = any(in_poll(call.statement) for call in step.path)
        polls_the_store = is_polled and any(access.lags for access in accesses)
        if polls_the_store or (not accesses and _may_wait(step, known.pending)):
            known.pending.clear()
            guessed.writes.clear()
        elif accesses:
            yield from known.follow(step, accesses)
        elif is_polled and not step.through:
            guessed.writes.clear()
        elif module.project.settings.guess_stores:
            yield from guessed.follow(step)


class _KnownStores:
    def __init__(self, test: Scope) -> None:
        self._test = test
        self._seen: list[Access] = []
        self.pending: list[tuple[Step, Access]] = []

    def follow(self, step: Step, accesses: list[Access]) -> Iterator[StaleRead]:
        for access in accesses:
            self._seen = [*self._seen[:_REMEMBERED], access]
            pending = reversed(self.pending) if access.lags else ()
            write = next((it for it, made in pending if _is_missed(made, access, it, step)), None)
            if write and _lags_here(access, self._seen, self._test):
                yield StaleRead(access.store, write, step)
            if access.matches(access.store.barriers):
                self.pending = [it for it in self.pending if not _is_settled_by(access, it[1])]
            elif access.writes:
                self.pending = [*self.pending[-_REMEMBERED:], (step, access)]


class _GuessedStores:
    def __init__(self) -> None:
        self.writes: list[Step] = []

    def follow(self, step: Step) -> Iterator[StaleRead]:
        if write := _guessed_write_before(step, self.writes):
            yield StaleRead(_GUESSED, write, step)
        if vocabulary.WRITE.start(last_name(step.call.node)) and _is_waited_for(step.call):
            self.writes = [] if _asks_to_wait(step.call) else [*self.writes[-_REMEMBERED:], step]


def _is_settled_by(barrier: Access, write: Access) -> bool:
    """Clients of one store usually speak to one server, whatever their class."""
    if barrier.store is write.store:
        return True
    return barrier.store.name == write.store.name and barrier.store.clients != write.store.clients


def _is_missed(written: Access, read: Access, write: Step, step: Step) -> bool:
    if written.store is not read.store and (
        written.store.name != read.store.name or written.store.clients == read.store.clients
    ):
        return False
    one, other = write.path[0].statement, step.path[0].statement
    is_exclusive = one.scope is other.scope and flow.in_other_branch(one, other)
    return is_same_place(written, read) and not is_exclusive


def _may_wait(step: Step, pending: list[tuple[Step, Access]]) -> bool:
    """A call that the model cannot see into, and that is named or used like a barrier."""
    if sleep_at(step.call):
        return False
    name = last_name(step.call.node)
    if name in ("wait_for", "wait") and any(
        type(it.node) is cst.Call for it in arguments(step.call)
    ):
        return False  # A deadline around another call.
    is_opaque = step.callee.kind is not Kind.FUNCTION
    if name in vocabulary.BARRIER:
        chained = step.call.at(step.call.node.func)
        ends_stream_check = any(stream_check(it) for it in chained.find(cst.Call))
        return not ends_stream_check and (is_opaque or not pending)
    if (
        not is_opaque
        or name.startswith("assert")
        or step.callee.name.startswith(("builtins.", "reactlint."))
    ):
        return False
    clients = [access.client.identity for _, access in pending]
    given = (value_of(it) for it in arguments(step.call)) if clients else ()
    return any(value.identity in clients for value in given)


def _lags_here(read: Access, seen: list[Access], test: Scope) -> bool:
    store = read.store
    if is_named(read.client, test.module.project.settings.consistent_stores, test.module):
        return False
    own = [access for access in seen if access.store is store]
    if any(access.matches(store.consistent_when) for access in own):
        return False
    needs = store.lagged_only_after
    if needs and not any(access.matches(needs) is Match.YES for access in own):
        return False
    return not set_up_of(test).uses((*store.mocked_by, *_RECORDERS))


def _is_waited_for(call: Site[cst.Call]) -> bool:
    """Awaited, or the subject of a stream assertion."""
    if call.is_awaited:
        return True
    chains = (stream_check(outer) for outer in call.ancestors() if type(outer.node) is cst.Call)
    return any(chain and chain.terminal and chain.stream == call for chain in chains)


def _asks_to_wait(call: Site[cst.Call]) -> bool:
    keywords = [arg.keyword.value for arg in call.node.args if arg.keyword]
    is_spread = any(arg.star == "**" for arg in call.node.args)
    return is_spread or any(keyword in vocabulary.BARRIER for keyword in keywords)


def _guessed_write_before(step: Step, writes: list[Step]) -> Step | None:
    owner = step.callee.base
    same = [
        it
        for it in writes
        if owner and it.callee.base and it.callee.base.identity == owner.identity
    ]
    return same[-1] if same and not step.through and _may_lag(step.call, step.callee) else None


def _may_lag(call: Site[cst.Call], callee: Value) -> bool:
    """A query by its name, whose result is asserted, of a store that is not visibly consistent."""
    if (
        callee.base is None
        or not receiver(call)
        or not vocabulary.QUERY.start(last_name(call.node))
    ):
        return False
    if _is_visibly_consistent(callee.base, call, call.module) or _asks_to_wait(call):
        return False
    chains = filter(None, map(stream_check, call.ancestors()))
    return _is_asserted(call) and not any(chain.terminal in ("match", "be") for chain in chains)


def _is_asserted(call: Site[cst.Call]) -> bool:
    names = call.statement.binds
    return is_asserted_later(names, call.statement) if names else bool(checks_in(call.statement))


def _is_visibly_consistent(owner: Value, read: Site[Any], module: Module) -> bool:
    if owner.kind in (Kind.MOCK, Kind.ASYNC_MOCK, Kind.MODULE, Kind.EXTERNAL):
        return True
    if is_named(owner, module.project.settings.consistent_stores, module):
        return True
    sources = [name for value in owner.trail() for name in (value.name, *class_names(value))]
    if any(name.partition(".")[0] in _CONSISTENT_CLIENTS for name in sources):
        return True
    spelled = [last_name(read.node.func.value), owner.name.rpartition(".")[2]]
    if any(name in vocabulary.CONSISTENT_STORE for name in spelled):
        return True
    if any(str(constant(it)).lower().split()[:1] == ["select"] for it in arguments(read)):
        return True
    return bool(
        owner.scope and any(_keeps_its_data(it.scope) for it in lineage(owner.scope) if it.scope)
    )


@query(on_cycle=False)
def _keeps_its_data(cls: Scope) -> bool:
    """In its own attributes, or through a client that is consistent."""
    lines = (line for word in _DEFER_WORK for line in cls.mentioning(word))
    if any(last_name(call.node) in _DEFER_WORK for line in lines for call in calls_in(line)):
        return False
    imports = (it for line in cls.module.scope.mentioning("import") for it in line.imports)
    if any(it.module.partition(".")[0] in _CONSISTENT_CLIENTS for it in imports):
        return True
    return any(
        map(_stores_a_collection, (*cls.mentioning("self"), *cls.mentioning("default_factory")))
    )


def _stores_a_collection(line: Statement) -> bool:
    is_field = line.scope.is_class or any(name.startswith("self.") for name in line.binds)
    value = getattr(line.node, "value", None) if is_field and line.binds else None
    if type(value) is cst.Call:
        return (
            last_name(value) in _COLLECTIONS
            or argument(Site(value, line), None, "default_factory") is not None
        )
    return value is not None and value_of(Site(value, line)).kind is Kind.COLLECTION
