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
    screens,
    stand_ins,
    value_of,
    vocabulary,
    words,
)

# A mock's assertions, less their `assert_`. Only `called` is also a real attribute.
_WITHOUT_ARGUMENTS = ("awaited", "awaited_once", "called_once", "not_awaited", "not_called")
_WITH_ARGUMENTS = (
    "any_await", "any_call", "awaited_once_with", "awaited_with", "called_once_with", "called_with",
    "has_awaits", "has_calls",
)  # fmt: skip
_MADE_UP = (*_WITHOUT_ARGUMENTS, *_WITH_ARGUMENTS)
_REAL = tuple(f"assert_{name}" for name in (*_MADE_UP, "called"))


def _may_be_uncalled(statement: Statement) -> bool:
    code = statement.code
    return code.count(".assert_") > 1 or "(" not in code.partition(".assert_")[2].partition(" ")[0]


@rule(
    "RL108",
    "error",
    on=cst.Attribute,
    screen=words(*_MADE_UP, "awaited_*", "called_*") | words(*_REAL).where(_may_be_uncalled),
)
def vacuous_mock_assertion(site: Site[cst.Attribute]) -> Iterator[Fault]:
    """A mock assertion that is not called, or that does not exist.

    A method that is not called checks nothing. A mock makes up any attribute that it is asked for,
    such as `awaited_once_with`, and that attribute is always true. The rule covers every mock
    class, and a mock that is reached through the path that was patched.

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

    ## Not reported
    - A mock's real attributes, such as `called` and `await_count`.
    - An object that is known not to be a mock, such as a fake with its own `called_with`.
    - An assertion that is passed on, as in `until(send.assert_called)`.

    ## Fix
    Calls an uncalled assertion that takes no arguments. The fix is safe, unless the project has
    something of its own by that name.
    """
    name, call = site.node.attr.value, site.called_as
    if not (name in (*_MADE_UP, *_REAL) or name.startswith(("awaited_", "called_"))):
        return
    whole, owner = call or site, site.at(site.node.value)
    claims = claims_among([site.statement])
    is_asserted = any(
        claim.subject == whole and claim.relation is Relation.TRUE for claim in claims
    )
    if (call and name in _REAL) or not (whole.is_dropped or is_asserted):
        return
    value, is_a_mock = value_of(owner), stand_ins.holds_a_mock(owner)
    if value.kind is Kind.INSTANCE and value.scope and value.scope.mentioning(name):
        return  # A subclass of a mock may have a real member of that name.
    made_up = f"a mock has no `{name}`; it makes one up, which checks nothing"
    if name in _REAL:
        if is_a_mock or value.kind in (Kind.UNKNOWN, Kind.FUNCTION):
            message = f"`{name}` is not called, so it checks nothing"
            yield Fault(site, message, "call it, without `assert`", fix=_add_call(site))
    elif name not in _MADE_UP:
        if is_a_mock and call and is_asserted:
            yield Fault(site, made_up, "compare its `call_count` or `await_count`")
    elif is_a_mock or (not value.is_known and (call or _suggests_a_mock(site))):
        yield Fault(site, made_up, f"call `{owner.text}.assert_{name}(...)`")


def _suggests_a_mock(attribute: Site[cst.Attribute]) -> bool:
    """Return True if the names rule out an ordinary flag such as `fake.not_called`."""
    origin = value_of(attribute.at(attribute.node.value)).origin
    return attribute.node.attr.value in vocabulary.ONCE or origin in vocabulary.MOCK


def _add_call(site: Site[cst.Attribute]) -> Rewrite | None:
    """Return the fix that calls the assertion, in place of any `assert` around it."""
    name, root = site.node.attr.value, Site.of(site.statement)
    if name.removeprefix("assert_") in _WITH_ARGUMENTS:
        return None
    call = cst.Call(edits.bare(site.node))
    is_safe = screens.is_a_stock_assertion(site.module, name)
    match root.node:
        case cst.Expr(value) if value is site.node:
            return Rewrite("Call it", (replace(site, call),), is_safe)
        case cst.Assert(test, msg=None) if test is site.node and not test.lpar:
            return Rewrite("Call it", (replace(root, call),), is_safe)
    return None
