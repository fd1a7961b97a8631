from collections.abc import Iterator

import libcst as cst

from reactlint.api import (
    Fault,
    Kind,
    Relation,
    Rewrite,
    Site,
    Statement,
    claims_among,
    edits,
    replace,
    rule,
    value_of,
    vocabulary,
    words,
)

_CHECKS = (
    "any_await",
    "any_call",
    "awaited",
    "awaited_once",
    "awaited_once_with",
    "awaited_with",
    "called_once",
    "called_once_with",
    "called_with",
    "has_awaits",
    "has_calls",
    "not_awaited",
    "not_called",
)
_REAL = (*(f"assert_{name}" for name in _CHECKS), "assert_called")
_TAKE_NO_ARGUMENTS = (
    "awaited",
    "awaited_once",
    "called",
    "called_once",
    "not_awaited",
    "not_called",
)


def _may_be_uncalled(statement: Statement) -> bool:
    code = statement.code
    return code.count(".assert_") > 1 or "(" not in code.partition(".assert_")[2].partition(" ")[0]


def _sounds_like_a_check(name: str) -> bool:
    """Such as `awaited_exactly`."""
    return name.startswith(("awaited_", "called_"))


@rule(
    "RL108",
    "error",
    on=cst.Attribute,
    screen=words(*_CHECKS, "awaited_*", "called_*") | words(*_REAL).where(_may_be_uncalled),
)
def vacuous_mock_assertion(site: Site[cst.Attribute]) -> Iterator[Fault]:
    """A mock assertion that is not called, or that does not exist.

    An uncalled method checks nothing. A mock makes up any attribute that it is asked for, such as
    `awaited_once_with`, and that attribute is always true.

    ## Flagged
    ```python
    async def test_receipt_is_sent(till):
        till.send = AsyncMock()
        await till.close()
        till.send.assert_awaited_once
    ```

    ## Instead
    ```python
    async def test_receipt_is_sent(till):
        till.send = AsyncMock()
        await till.close()
        till.send.assert_awaited_once()
    ```

    ## Left alone
    Real attributes such as `called` and `await_count`, and objects that are known not to be mocks.

    ## Fix
    Safe: calls an uncalled assertion that takes no arguments.
    """
    name, parent = site.node.attr.value, site.parent
    is_listed = name in (*_CHECKS, *_REAL)
    if parent is None or not (is_listed or _sounds_like_a_check(name)):
        return
    is_called = type(parent.node) is cst.Call
    whole = parent if is_called else site
    claimed = [
        it
        for it in claims_among([site.statement])
        if it.subject == whole and it.relation is Relation.TRUE
    ]
    if (is_called and name in _REAL) or not (whole.is_dropped or claimed):
        return
    owner = site.at(site.node.value)
    value = value_of(owner)
    is_mock = value.kind in (Kind.MOCK, Kind.ASYNC_MOCK)
    if value.is_known and not is_mock and not (name in _REAL and value.kind is Kind.FUNCTION):
        return
    made_up = f"a mock has no `{name}`; it makes one up, which checks nothing"
    if not is_listed:
        if is_mock and is_called and claimed:
            yield Fault(site, made_up, "compare its `call_count` or `await_count`")
    elif name in _REAL:
        yield Fault(
            site,
            f"`{name}` is not called, so it checks nothing",
            "call it, without `assert`",
            fix=_call_it(site),
        )
    elif (
        is_mock
        or is_called
        or any(it in vocabulary.MOCK for it in (owner.path, *owner.variables))
        or name in vocabulary.ONCE
    ):
        yield Fault(site, made_up, f"call `{owner.text}.assert_{name}(...)`")


def _call_it(site: Site[cst.Attribute]) -> Rewrite | None:
    if site.node.attr.value.removeprefix("assert_") not in _TAKE_NO_ARGUMENTS:
        return None
    call, root = cst.Call(edits.bare(site.node)), Site.of(site.statement)
    if site.is_dropped and not site.is_awaited:
        return Rewrite("Call it", (replace(site, call),), safe=True)
    if (
        isinstance(root.node, cst.Assert)
        and root.node.test is site.node
        and not root.node.msg
        and not site.node.lpar
    ):
        return Rewrite("Call it", (replace(root, call),), safe=True)
    return None
