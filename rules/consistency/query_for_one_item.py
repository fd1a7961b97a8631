import re
from collections.abc import Iterator

import libcst as cst

from reactlint.api import (
    Fault,
    Kind,
    Module,
    Site,
    Statement,
    accesses_at,
    argument,
    arguments,
    callee_of,
    checks_in,
    flow,
    in_poll,
    is_asserted_later,
    keywords,
    rule,
    value_of,
)


def _item_keys(module: Module) -> list[str]:
    return [key for store in module.project.settings.stores for key in store.item_keys]


@rule(
    "RL402",
    "warning",
    on=cst.Call,
    screen=keywords("", "assert").matching(r"\(").only_if(_item_keys),
    yields_to=("RL401",),
)
def query_for_one_item(call: Site[cst.Call]) -> Iterator[Fault]:
    """A lagged query for one item whose content is then asserted, where a direct read exists.

    The query may return an old version of the item. It needs `item-keys` and `direct-reads` on a
    declared store.

    ```toml
    [[tool.reactlint.stores]]
    clients = ["atlas.Atlas"]
    lagged-reads = ["find"]
    direct-reads = ["read"]
    item-keys = ["path"]
    ```

    ## Flagged
    ```python
    async def test_name(atlas: Atlas):
        rows = await atlas.find(path="alps")
        assert rows[0]["name"] == "Alps"
    ```

    ## Instead
    ```python
    async def test_name(atlas: Atlas):
        entry = await atlas.read("alps")
        assert entry["name"] == "Alps"
    ```

    ## Left alone
    Sets, counts, existence, and queries inside a poll.
    """
    if not _item_keys(call.module) or call.in_lambda or in_poll(call.statement):
        return
    for access in accesses_at(call, callee_of(call), call.module):
        store = access.store
        key = next((key for key in store.item_keys if _selects_by(call, key)), None)
        if key and store.direct_reads and access.lags and _content_is_asserted(call.statement):
            yield Fault(
                call.at(call.node.func),
                f"this query for one item by `{key}` may return an old version of it",
                f"read it with `{store.direct_reads[0]}`",
            )


def _selects_by(call: Site[cst.Call], key: str) -> bool:
    """As `key=`, `{"key": ...}` or `"key:value"`."""
    given = argument(call, None, key)
    if given:
        return value_of(given).kind is not Kind.COLLECTION
    return any(
        re.search(rf"[\"'\s]{re.escape(key)}([\"']\s*:|[:=][^*]*$)", it.text)
        for it in arguments(call)
    )


def _content_is_asserted(query: Statement) -> bool:
    names = flow.assigned_names(query)
    is_unpacked = re.match(r"[(\[]?\w+,?[)\]]\s*=|\w+,\s*=", query.code) or re.search(
        r"\)\[-?[01]\]", query.code
    )
    if is_unpacked:
        return bool(checks_in(query)) or is_asserted_later(names, query)
    picks_one = re.compile(rf"\b({'|'.join(map(re.escape, names))})[\w.]*\[-?[01]\]")
    picking = (line for line in flow.after(query) if names and picks_one.search(line.code))
    return any(checks_in(it) or is_asserted_later(flow.assigned_names(it), it) for it in picking)
