from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    DROPPED_CALLS,
    STREAM_TERMINALS,
    Fault,
    Kind,
    Site,
    add_await,
    check_behind,
    flow,
    is_async_assertion,
    last_name,
    needs_awaiting,
    provokes_the_warning,
    rule,
    stream_check,
    value_of,
)


@rule("RL101", "error", on=(cst.Expr, cst.Assign, cst.AnnAssign), screen=DROPPED_CALLS)
def unawaited_assertion(site: Site[Any]) -> Iterator[Fault]:
    """A dropped awaitable that carries a check.

    The check never runs, or nobody hears its verdict, so the test passes whatever the code does.
    This covers stream assertions, a chain with no terminal call, async helpers that assert,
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
    Safe: adds the `await` in an async function.
    """
    call = flow.dropped_call(site.statement)
    if call is None:
        return
    name = last_name(call.node)
    chain = (
        stream_check(call)
        if name in (*STREAM_TERMINALS, "within", "should") or "should" in site.module.words
        else None
    )
    related = {}
    if chain and needs_awaiting(call):
        if not chain.terminal:
            message = "this stream assertion has no terminal call, so it checks nothing"
            yield Fault(
                call, message, "end it with `.emit()`, `.match(...)` or the like, and await it"
            )
            return
    elif not is_async_assertion(call):
        inner = check_behind(call) if value_of(call).kind is Kind.COROUTINE else None
        if inner is None:
            return
        related[inner.site] = "this never runs"
    elif value_of(call).kind in (Kind.NONE, Kind.PLAIN):
        return
    if provokes_the_warning(call):
        return
    advice = "await it"
    if not site.scope.is_async:
        advice = "end it with `.wait()`" if chain else "make the function async, and await it"
    message = f"`{name}` is never awaited, so its check cannot fail the test"
    yield Fault(call, message, advice, related=related, fix=add_await(call, safe=True))
