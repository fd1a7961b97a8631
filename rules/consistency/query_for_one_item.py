from collections.abc import Iterator
from typing import Any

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
    constant,
    effects,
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
    """Checks for an assertion on one item from a query that may lag, when a direct read exists.

    The rule needs a declared store with `item-keys` and `direct-reads`:

    ```toml
    [[tool.reactlint.stores]]
    clients = ["atlas.Atlas"]
    lagged-reads = ["find"]
    direct-reads = ["read"]
    item-keys = ["path"]
    ```

    ## Why is this bad?
    The query may return an old version of the item, so the test flakes.

    ## Example
    ```python
    async def test_name(atlas: Atlas):
        rows = await atlas.find(path="alps")
        assert rows[0]["name"] == "Alps"
    ```

    ## Use instead
    ```python
    async def test_name(atlas: Atlas):
        entry = await atlas.read("alps")
        assert entry["name"] == "Alps"
    ```

    ## What is not reported
    - A query for several items, such as `atlas.find(path=["alps", "andes"])`.
    - A check of the count or of existence only, such as `assert not rows`.
    - A query inside a poll, or after a barrier such as `await atlas.settle()`.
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
                f"read the item directly with `{store.direct_reads[0]}`",
            )


def _follows_a_barrier(read: Access) -> bool:
    """Return True if a barrier has run before the read, with no write since."""
    calls = (call for earlier in flow.before(read.call.statement) for call in calls_in(earlier))
    accesses = (access for call in calls for access in accesses_at(call, (read.store,)))
    return next(
        (access.may_settle for access in accesses if access.may_settle or access.writes), False
    )


def _selects_by(call: Site[cst.Call], key: str) -> bool:
    """Return True if a call gives one value for a key: `key=`, `{"key": ...}` or `"key:value"`."""
    if given := argument(call, None, key):
        return value_of(given).kind is not Kind.COLLECTION
    if key in (constant(item.at(item.node.key)) for item in call.find(cst.DictElement)):
        return True
    texts = [str(constant(text)) for text in call.find(cst.SimpleString)]
    texts += [part.node.value for part in call.find(cst.FormattedStringText)]
    terms = " ".join(texts).split()
    return any(term.startswith((f"{key}:", f"{key}=")) and "*" not in term for term in terms)


def _content_is_asserted(query: Statement) -> bool:
    """Return True if one item is taken from a query's answer, and reaches a check."""
    match query.node:
        case cst.Assign([cst.AssignTarget(cst.Tuple([_]) | cst.List([_]))]):
            return is_asserted_later(query.binds, query)
    for user in (query, *flow.leads_to(query, query.binds)):
        claims = (
            claim for action in effects.actions_in(user) for claim in effects.claims_of(action)
        )
        if any(_takes_one_item(side) for claim in claims for side in claim.sides):
            return True
        if _takes_one_item(Site.of(user)) and is_asserted_later(user.binds, user):
            return True
    return False


def _takes_one_item(site: Site[Any]) -> bool:
    """Return True if the code indexes with a number, as in `rows[0]` or `rows[-1]`."""
    return any(type(constant(index.at(index.node.value))) is int for index in site.find(cst.Index))
