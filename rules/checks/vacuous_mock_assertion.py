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
    methods_named,
    replace,
    rule,
    screens,
    stand_ins,
    value_of,
    vocabulary,
    words,
)

# These are a mock's assertions without `assert_`. Only `called` is also a real attribute.
_WITHOUT_ARGUMENTS = ("awaited", "awaited_once", "called_once", "not_awaited", "not_called")
_WITH_ARGUMENTS = (
    "any_await", "any_call", "awaited_once_with", "awaited_with", "called_once_with", "called_with",
    "has_awaits", "has_calls",
)  # fmt: skip
_WITHOUT_PREFIX = (*_WITHOUT_ARGUMENTS, *_WITH_ARGUMENTS)
_ASSERTIONS = tuple(f"assert_{name}" for name in (*_WITHOUT_PREFIX, "called"))


def _may_be_uncalled(statement: Statement) -> bool:
    code = statement.code
    return code.count(".assert_") > 1 or "(" not in code.partition(".assert_")[2].partition(" ")[0]


@rule(
    "RL108",
    "error",
    on=cst.Attribute,
    screen=words(*_WITHOUT_PREFIX, "awaited_*", "called_*")
    | words(*_ASSERTIONS).where(_may_be_uncalled),
)
def vacuous_mock_assertion(site: Site[cst.Attribute]) -> Iterator[Fault]:
    """Checks for a mock assertion that is not called, or that does not exist.

    The rule covers every mock class, and a mock that is reached through the path that was patched.

    ## Why is this bad?
    A method that is not called checks nothing. A mock also creates any attribute that it is asked
    for, such as `awaited_once_with`, and that attribute is always true.

    ## Example
    ```python
    async def test_receipt_is_sent(till):
        till.send = AsyncMock()
        await till.close()
        till.send.assert_awaited_once
    ```

    ## Use instead
    ```python
    async def test_receipt_is_sent(till):
        till.send = AsyncMock()
        await till.close()
        till.send.assert_awaited_once()
    ```

    ## What is not reported
    - A mock's real attributes, such as `called` and `await_count`.
    - An object that is known not to be a mock, such as a fake with its own `called_with`.
    - An assertion that is passed on, as in `until(send.assert_called)`.

    ## Fix safety
    The fix calls an assertion that takes no arguments. It is safe, unless the project defines
    something of its own with that name.
    """
    name, call = site.node.attr.value, site.called_as
    if not (name in (*_WITHOUT_PREFIX, *_ASSERTIONS) or name.startswith(("awaited_", "called_"))):
        return
    whole, owner = call or site, site.at(site.node.value)
    claims = claims_among([site.statement])
    is_asserted = any(
        claim.subject == whole and claim.relation is Relation.TRUE for claim in claims
    )
    if (call and name in _ASSERTIONS) or not (whole.is_dropped or is_asserted):
        return
    value, is_a_mock = value_of(owner), stand_ins.holds_a_mock(owner)
    if value.kind is Kind.INSTANCE and value.scope and value.scope.mentioning(name):
        return  # A subclass of a mock may have a real member of that name.
    not_real = f"`{name}` is not a mock assertion, so it checks nothing"
    if name in _ASSERTIONS:
        if is_a_mock or value.kind in (Kind.UNKNOWN, Kind.FUNCTION):
            message = f"`{name}` is not called, so it checks nothing"
            yield Fault(site, message, "call it, without `assert`", fix=_add_call(site))
    elif name not in _WITHOUT_PREFIX:
        if is_a_mock and call and is_asserted:
            yield Fault(site, not_real, "compare its `call_count` or `await_count`")
    elif is_a_mock or (not value.is_known and _suggests_a_mock(site)):
        yield Fault(site, not_real, f"call `{owner.text}.assert_{name}(...)`")


def _suggests_a_mock(attribute: Site[cst.Attribute]) -> bool:
    """Return True unless it may be a method of the project, or a flag like `fake.not_called`."""
    name = attribute.node.attr.value
    if attribute.called_as:
        return not methods_named(attribute.module, name)
    origin = value_of(attribute.at(attribute.node.value)).origin
    return name in vocabulary.ONCE or origin in vocabulary.MOCK


def _add_call(site: Site[cst.Attribute]) -> Rewrite | None:
    """Return the fix that calls the assertion, in place of any `assert` around it."""
    name, root = site.node.attr.value, Site.of(site.statement)
    if name.removeprefix("assert_") in _WITH_ARGUMENTS:
        return None
    call = cst.Call(edits.bare(site.node))
    is_safe = screens.is_a_stock_assertion(site.module, name)
    match root.node:
        case cst.Expr(value) if value is site.node:
            return Rewrite("Call the assertion", (replace(site, call),), is_safe)
        case cst.Assert(test, msg=None) if test is site.node and not test.lpar:
            return Rewrite("Call the assertion", (replace(root, call),), is_safe)
    return None
