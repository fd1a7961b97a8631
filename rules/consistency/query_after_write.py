from collections.abc import Iterator
from operator import attrgetter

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
from ._reach import functions_calling, reading_names, stores_in_reach
from ._stale_reads import StaleRead, WriteTracker

_QUERIES = words("query*", "search*").holding(".query", ".search")


@query()
def _stale_reads(module: Module) -> list[StaleRead]:
    """Return the module's stale reads, one for each write.

    A write in a fixture is reported in the first test whose read may miss it.
    """
    found: dict[object, StaleRead] = {}
    for stale in (*_stale_reads_of_known_stores(module), *_stale_reads_of_guessed_stores(module)):
        found.setdefault(stale.write.path, stale)
    return list(found.values())


def _stale_reads_of_known_stores(module: Module) -> Iterator[StaleRead]:
    """Yield the stale reads of each test, and of each helper that no test of the file calls."""
    names = reading_names(module) & module.words if stores_in_reach(module) else ()
    readers = functions_calling(module, names)
    functions = [header.defines for header in module.by_keyword["def"] if header.defines]
    is_set_up_reading = any(role_of(reader) is Role.SET_UP for reader in readers)
    has_run: set[Scope] = set()
    for function in sorted(functions if readers else (), key=lambda scope: not is_test(scope)):
        may_read = function in readers or (
            is_set_up_reading and not readers.isdisjoint(set_up_of(function).before)
        )
        if may_read and function not in has_run and role_of(function).is_flow:
            tracker = WriteTracker(function)
            yield from tracker.stale_reads()
            has_run.update(tracker.helpers, set_up_of(function).before if is_test(function) else ())


def _stale_reads_of_guessed_stores(module: Module) -> Iterator[StaleRead]:
    may_wait = not module.words.isdisjoint(("await", "should"))
    queries = _QUERIES.pick(module) if may_wait and module.project.settings.guess_stores else ()
    for function in dict.fromkeys(read.scope for read in sorted(queries, key=attrgetter("index"))):
        if is_test(function):
            yield from guessed_stale_reads(function)


@rule(
    "RL401",
    "warning",
    on=cst.Call,
    screen=Screen(lambda module: (stale.calls[1].statement for stale in _stale_reads(module))),
)
def query_after_write(call: Site[cst.Call]) -> Iterator[Fault]:
    """Checks for a read from an eventually consistent store that may miss the test's own write.

    The store may be one of the built-in clients, one that the settings declare, or a service that
    is recognised from the names of its methods. See [stores](stores.md).

    The write may be in a fixture, a set-up hook, a helper or a thin wrapper. Each write gives one
    finding, at the first read that may miss it. The rule does not see a write that is deeper in the
    code under test.

    ## Why is this bad?
    A search index, a replica or a query model catches up after the write has returned. Without a
    barrier, such as a refresh, the read may miss the write. The test then flakes, or an assertion
    that something is absent passes for the wrong reason.

    ## Example
    ```python
    def test_hive_is_found(es: Elasticsearch):
        es.index(index="hives", id="h1", document={"forage": "clover"})
        assert es.count(index="hives")["count"] == 1
    ```

    ## Use instead
    ```python
    def test_hive_is_found(es: Elasticsearch):
        es.index(index="hives", id="h1", document={"forage": "clover"}, refresh="wait_for")
        assert es.count(index="hives")["count"] == 1
    ```

    ## What is not reported
    - A read that does not lag, such as `es.get(index="hives", id="h1")`, or a read of another
      index.
    - A read inside or after a poll, such as `until(lambda: es.count()["count"])`.
    - A result that no assertion uses, such as `print(es.search())`.
    - A write whose argument may be a barrier, such as `es.index(..., **options)`.
    - A mocked or local store, such as DynamoDB under moto or `QdrantClient(":memory:")`.
    """
    for stale in _stale_reads(call.module):
        written, read = stale.calls
        if read != call:
            continue
        store, reader = stale.store, call.at(call.node.func)
        is_near = written.module is call.module
        where = f"on line {written.statement.line}" if is_near else "in the test's set-up"
        yield Fault(
            reader,
            f"`{reader.text}` may not see the write {where} yet",
            store.advice or _advice(store),
            label=f"{store.name or 'this query'} may lag behind writes",
            related={
                written.at(written.node.func): "nothing waits for this write to become visible"
            },
        )


def _advice(store: Store) -> str:
    ways = [f"call `{name}` first" for name in store.barriers[:1]]
    ways += [f"read the item with `{name}`" for name in store.direct_reads[:1]]
    return ", or ".join([*ways, "poll with a deadline"])
