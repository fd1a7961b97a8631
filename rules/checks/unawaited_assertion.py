from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    Check,
    Fault,
    Kind,
    Site,
    Style,
    awaitable_at,
    calls_in,
    checks_in,
    expected_errors,
    flow,
    last_name,
    member,
    rule,
    screens,
    stream_check,
    value_of,
    vocabulary,
    wait_helper_at,
)

from ._fixes import add_await
from ._on_purpose import is_dropped_on_purpose
from ._screens import DROPPED_CALLS


@rule(
    "RL101",
    "error",
    on=(cst.Expr, cst.Assign, cst.AnnAssign),
    screen=DROPPED_CALLS | screens.STREAM_CHECKS | screens.WAIT_HELPERS,
)
def unawaited_assertion(site: Site[Any]) -> Iterator[Fault]:
    """A dropped awaitable that carries a check.

    The check never runs, or nobody hears its verdict, so the test passes whatever the code does.
    This covers the wait helpers, a chain with no terminal call, async helpers that assert,
    Playwright's async `expect` and the functions in `async-assertions`, also when the awaitable is
    stored and never used.

    ## Flagged
    ```python
    async def test_parcel_is_listed(depot):
        depot.parcels.should().match(lambda rows: len(rows) == 1)
    ```

    ## Instead
    ```python
    async def test_parcel_is_listed(depot):
        await depot.parcels.should().match(lambda rows: len(rows) == 1)
    ```

    ## Left alone
    An assertion that is awaited later, gathered, returned, passed on or ended with `.wait()`, and
    synchronous fluent libraries such as `sure`.

    ## Fix
    Adds the `await` in an async function. That is safe for an `async def` or a library's assertion,
    and for a stream assertion with no step after it; otherwise it is unsafe.
    """
    call = flow.dropped_call(site.statement)
    if call is None:
        return
    chain, helper = stream_check(call), wait_helper_at(call)
    if helper and expected_errors(site.statement):
        return  # It checks its arguments at once.
    if helper and helper != "until":
        message = f"nothing goes through the attempts of `{helper}`, so it checks nothing"
        yield Fault(call, message, "loop over it, with the assertions under `with attempt:`")
        return
    related = {}
    if chain and _needs_awaiting(call):
        if not chain.terminal:
            message = "this stream assertion has no terminal call, so it checks nothing"
            yield Fault(
                call, message, "end it with `.emit()`, `.match(...)` or the like, and await it"
            )
            return
    elif check := _awaitable_check(call):
        related = {check.behind.site: "this never runs"} if check.behind else {}
    else:
        return
    if is_dropped_on_purpose(call):
        return
    advice = "await it"
    if not site.scope.is_async:
        advice = (
            "end it with `.wait()`" if chain or helper else "make the function async, and await it"
        )
    message = f"`{last_name(call.node)}` is never awaited, so its check cannot fail the test"
    yield Fault(
        call, message, advice, related=related, fix=add_await(call, safe=_can_wait_here(call))
    )


def _can_wait_here(call: Site[cst.Call]) -> bool:
    """A stream assertion has begun to listen, and a later step may be what it waits for."""
    if stream_check(call):
        return all(checks_in(line) or not calls_in(line) for line in flow.after(call.statement))
    found = awaitable_at(call)
    return found is not None and found.is_certain


def _needs_awaiting(chain: Site[cst.Call]) -> bool:
    """Unlike a project's own synchronous `should()`."""
    value = value_of(chain)
    finishers = (member(value, name).function for name in vocabulary.STREAM_TERMINALS)
    is_ours = value.name == "reactlint.testing.Should"
    return (
        is_ours
        or not value.is_known
        or value.is_awaitable
        or any(it and it.is_async for it in finishers)
    )


def _awaitable_check(call: Site[cst.Call]) -> Check | None:
    for check in (it for it in checks_in(call.statement) if it.site == call):
        is_listed = check.style is Style.AWAITED and value_of(call).kind not in (
            Kind.NONE,
            Kind.PLAIN,
        )
        if is_listed or (check.behind and awaitable_at(call)):
            return check
    return None
