from collections.abc import Iterator

import libcst as cst

from reactlint.api import (
    Fault,
    Module,
    Site,
    Statement,
    in_cleanup,
    is_test,
    keywords,
    role_of,
    rule,
    words,
)

from ._stale_reads import stale_reads
from ._stores import stores_in_reach


def _may_be_guessed(read: Statement) -> bool:
    """The write has to be awaited, or to be under a stream assertion."""
    words = read.module.words
    is_a_method = (
        any(f".{it}" in read.code for it in ("query", "search")) and "re.search(" not in read.code
    )
    return is_a_method and ("await" in words or "should" in words)


@rule(
    "RL401",
    "warning",
    on=cst.FunctionDef,
    screen=words("query*", "search*").where(_may_be_guessed).blocks("def")
    | keywords("def").only_if(stores_in_reach),
)
def query_after_write(site: Site[cst.FunctionDef]) -> Iterator[Fault]:
    """A lagged read after a write to the same store, with no barrier between them.

    A search index, a replica or a query model catches up after the write has returned. The read may
    miss the write, so the test flakes, or an assertion that something is absent passes for the
    wrong reason. The write may be in a fixture, a set-up hook or a helper. The store is one of the
    built-in clients, one that the settings declare, or a project's own service whose method names
    show a command and a query; see [stores](stores.md).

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
    Direct reads, reads inside a poll, arguments of unknown value, and mocked, local or visibly
    consistent stores.
    """
    function = site.statement.defines
    if function is None or not role_of(function).is_flow:
        return
    for store, write, read in stale_reads(function):
        written_at, read_at = _where_they_part(write.path, read.path, site.module)
        if read_at.scope is not function and not is_test(function):
            continue
        if written_at == read_at or in_cleanup(read_at.statement):
            continue
        where = (
            f"on line {written_at.statement.line}"
            if written_at.module is site.module
            else "in its set-up"
        )
        reader = read_at.at(read_at.node.func)
        yield Fault(
            reader,
            f"`{reader.text}` may not see the write {where} yet",
            store.advice or _advice(store.barriers, store.direct_reads),
            label=f"reads {store.name}, which lags" if store.name else "a query, which may lag",
            related={written_at.at(written_at.node.func): "written here, with no barrier after it"},
        )


def _where_they_part(
    write: tuple[Site[cst.Call], ...], read: tuple[Site[cst.Call], ...], module: Module
) -> tuple[Site[cst.Call], Site[cst.Call]]:
    """The two calls in the innermost function of this file that leads to both."""
    pairs = list(zip(write, read, strict=False))
    depth = next((at for at, (one, other) in enumerate(pairs) if one != other), len(pairs) - 1)
    return next((it for it in reversed(pairs[: depth + 1]) if it[1].module is module), pairs[0])


def _advice(barriers: tuple[str, ...], direct_reads: tuple[str, ...]) -> str:
    ways = [f"call `{name}` first" for name in barriers[:1]]
    ways += [f"read the item with `{name}`" for name in direct_reads[:1]]
    return ", or ".join([*ways, "poll with a deadline"])
