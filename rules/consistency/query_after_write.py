from collections.abc import Iterator

import libcst as cst

from reactlint.api import (
    Fault,
    Module,
    Role,
    Scope,
    Screen,
    Site,
    Store,
    is_test,
    query,
    role_of,
    rule,
    set_up_of,
    words,
)

from ._guesses import guessed_stale_reads
from ._reach import reading_names, stores_in_reach, users_of
from ._stale_reads import Replay, StaleRead

_QUERIES = words("query*", "search*").holding(".query", ".search")


@query()
def _stale_reads(module: Module) -> list[StaleRead]:
    """A fixture's write is reported for the first test that may miss it."""
    found: dict[object, StaleRead] = {}
    for stale in (*_of_known_stores(module), *_of_guessed_stores(module)):
        found.setdefault(stale.write.path, stale)
    return list(found.values())


def _of_known_stores(module: Module) -> Iterator[StaleRead]:
    """A helper is read by itself only where no test of its file shows how it is called."""
    names = reading_names(module) & module.words if stores_in_reach(module) else ()
    readers = users_of(module, names)
    functions = [it.defines for it in module.by_keyword["def"] if it.defines] if readers else []
    is_set_up_reading = any(role_of(it) is Role.SET_UP for it in readers if not is_test(it))
    has_run: set[Scope] = set()
    for function in sorted(functions, key=lambda it: not is_test(it)):
        may_read = function in readers or (
            is_set_up_reading and not readers.isdisjoint(set_up_of(function).before)
        )
        if may_read and function not in has_run and role_of(function).is_flow:
            replay = Replay(function)
            yield from replay.stale_reads()
            has_run.update(replay.helpers, set_up_of(function).before if is_test(function) else ())


def _of_guessed_stores(module: Module) -> Iterator[StaleRead]:
    may_wait = not module.words.isdisjoint(("await", "should"))
    lines = _QUERIES.pick(module) if may_wait and module.project.settings.guess_stores else ()
    for function in dict.fromkeys(it.scope for it in sorted(lines, key=lambda it: it.index)):
        if is_test(function):
            yield from guessed_stale_reads(function)


@rule(
    "RL401",
    "warning",
    on=cst.Call,
    screen=Screen(lambda module: (it.parting[1].statement for it in _stale_reads(module))),
)
def query_after_write(call: Site[cst.Call]) -> Iterator[Fault]:
    """A lagged read after a write to the same store, with no barrier between them.

    A search index, a replica or a query model catches up after the write has returned. The read may
    miss the write, so the test flakes, or an assertion that something is absent passes for the
    wrong reason. The store is one of the built-in clients, one that the settings declare, or a
    service that shows nothing but a command and a query by name; see [stores](stores.md).

    The write may be in a fixture, a set-up hook, a helper or a thin wrapper, and gives one finding,
    at the first read that may miss it. A write that is hidden deeper in the code under test is out
    of this rule's sight.

    ## Flagged
    ```python
    def test_hive_is_found(es: Elasticsearch):
        es.index(index="hives", id="h1", document={"forage": "clover"})
        assert es.count(index="hives")["count"] == 1
    ```

    ## Instead
    ```python
    def test_hive_is_found(es: Elasticsearch):
        es.index(index="hives", id="h1", document={"forage": "clover"}, refresh="wait_for")
        assert es.count(index="hives")["count"] == 1
    ```

    ## Left alone
    Direct reads, reads inside or after a poll, answers that reach no check, other indexes,
    arguments of unknown value, mocked or local stores, and a test of the lag itself.
    """
    for stale in _stale_reads(call.module):
        written, read = stale.parting
        if read != call:
            continue
        store, reader = stale.store, call.at(call.node.func)
        is_near = written.module is call.module
        where = f"on line {written.statement.line}" if is_near else "in its set-up"
        yield Fault(
            reader,
            f"`{reader.text}` may not see the write {where} yet",
            store.advice or _advice(store),
            label=f"reads {store.name}, which lags" if store.name else "a query, which may lag",
            related={written.at(written.node.func): "written here, with no barrier after it"},
        )


def _advice(store: Store) -> str:
    ways = [f"call `{name}` first" for name in store.barriers[:1]]
    ways += [f"read the item with `{name}`" for name in store.direct_reads[:1]]
    return ", or ".join([*ways, "poll with a deadline"])
