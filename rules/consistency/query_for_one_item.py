from collections.abc import Iterator

import libcst as cst

from reactlint.api import (
    Fault,
    Kind,
    Module,
    Screen,
    Site,
    Statement,
    argument,
    calls_in,
    checks_in,
    constant,
    flow,
    in_poll,
    is_asserted_later,
    rule,
    value_of,
)

from ._accesses import Access, accesses_at


def _item_keys(module: Module) -> list[str]:
    return [key for store in module.project.settings.stores for key in store.item_keys]


@rule(
    "RL402",
    "warning",
    on=cst.Call,
    screen=Screen(lambda module: module.statements).holding("(").only_if(_item_keys),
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
    Sets, counts, existence, and queries inside a poll or after a barrier.
    """
    if not _item_keys(call.module) or call.in_lambda or in_poll(call):
        return
    for access in accesses_at(call, call.module.project.settings.stores):
        store = access.store
        key = next((key for key in store.item_keys if _selects_by(call, key)), None)
        is_suspect = key and store.direct_reads and access.lags and not _follows_a_barrier(access)
        if is_suspect and _content_is_asserted(call.statement):
            yield Fault(
                call.at(call.node.func),
                f"this query for one item by `{key}` may return an old version of it",
                f"read it with `{store.direct_reads[0]}`",
            )


def _follows_a_barrier(read: Access) -> bool:
    """With no write since."""
    calls = (it for line in flow.before(read.call.statement) for it in calls_in(line))
    accesses = (it for call in calls for it in accesses_at(call, (read.store,)))
    return next((it.may_settle for it in accesses if it.may_settle or it.writes), False)


def _selects_by(call: Site[cst.Call], key: str) -> bool:
    """As `key=`, `{"key": ...}` or `"key:value"`."""
    given = argument(call, None, key)
    if given:
        return value_of(given).kind is not Kind.COLLECTION
    texts = (constant(it) for it in call.find(cst.SimpleString))
    spelt = [it.node.value for it in call.find(cst.FormattedStringText)]
    terms = [term for text in (*texts, *spelt) if isinstance(text, str) for term in text.split()]
    keys = [constant(it.at(it.node.key)) for it in call.find(cst.DictElement)]
    return key in keys or any(
        it.startswith((f"{key}:", f"{key}=")) and "*" not in it for it in terms
    )


def _content_is_asserted(query: Statement) -> bool:
    match query.node:
        case cst.Assign([cst.AssignTarget(cst.Tuple([_]) | cst.List([_]))]):
            return is_asserted_later(query.binds, query)
    picking = (line for line in (query, *flow.after(query)) if _picks_one(line, query))
    return any(checks_in(it) or is_asserted_later(it.binds, it) for it in picking)


def _picks_one(line: Statement, query: Statement) -> bool:
    """`rows[0]` or `rows[-1]`."""
    for item in (
        Site.of(line).find(cst.Subscript) if line is query or line.mentions(query.binds) else ()
    ):
        match item.node.slice:
            case [cst.SubscriptElement(cst.Index(cst.Integer("0" | "1") | cst.UnaryOperation()))]:
                return True
    return False
