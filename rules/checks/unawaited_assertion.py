from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    Check,
    Fault,
    Kind,
    Site,
    Style,
    awaitables,
    checks_in,
    effects,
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

from ._dropped import is_dropped_on_purpose
from ._fixes import add_await, is_safe_to_await
from ._screens import DROPPED_CALLS


@rule(
    "RL101",
    "error",
    on=(cst.Expr, cst.Assign, cst.AnnAssign),
    screen=DROPPED_CALLS | screens.STREAM_CHECKS | screens.WAIT_HELPERS,
)
def unawaited_assertion(site: Site[Any]) -> Iterator[Fault]:
    """Checks for an async assertion that is not awaited.

    The rule knows the wait helpers, async helpers that assert, Playwright's async `expect` and the
    functions listed in `async-assertions`. It also reports a `should` chain that has no terminal
    call, such as `.emit()`.

    ## Why is this bad?
    The check never runs, or its failure is lost, so the test passes whatever the code does.

    ## Example
    ```python
    async def test_parcel_is_listed(depot):
        depot.parcels.should().match(lambda rows: len(rows) == 1)
    ```

    ## Use instead
    ```python
    async def test_parcel_is_listed(depot):
        await depot.parcels.should().match(lambda rows: len(rows) == 1)
    ```

    ## What is not reported
    - An assertion that is awaited later, gathered, returned or passed on.
    - An assertion in a sync test that ends in `.wait()`.
    - A synchronous `should`, such as that of `sure`.

    ## Fix safety
    The fix adds the `await`. For an assertion that waits, it is safe only if no later step could
    cause what the assertion waits for. For an async helper, it is safe in the same cases as for
    `unawaited-call`.
    """
    call = flow.dropped_call(site.statement)
    if call is None:
        return
    chain, helper = stream_check(call), wait_helper_at(call)
    if helper and expected_errors(site.statement):
        return  # The wait helpers check their arguments at once.
    if helper and helper != "until":
        message = f"`{helper}` is never looped over, so it checks nothing"
        yield Fault(call, message, "loop over it, with the assertions under `with attempt:`")
    elif chain and not chain.terminal and _is_async_chain(call):
        message = "this stream assertion does not say what to expect, so it checks nothing"
        yield Fault(call, message, "end it with a call such as `.emit()`, and await it")
    elif (check := _async_check_at(call)) and not is_dropped_on_purpose(call):
        yield Fault(
            call,
            f"`{last_name(call.node)}` is never awaited, so its check cannot fail the test",
            _advice(call),
            related={check.check_in_helper.site: "this never runs"}
            if check.check_in_helper
            else {},
            fix=add_await(call, safe=_is_safe_to_await(check)),
        )


def _async_check_at(call: Site[cst.Call]) -> Check | None:
    """Return the check that a call makes, if it makes it only when it is awaited."""
    check = next((check for check in checks_in(call.statement) if check.site == call), None)
    if check is None:
        return None
    if check.style is Style.STREAM:
        return check if _is_async_chain(call) else None
    if check.style is Style.AWAITED:
        return check if value_of(call).kind not in (Kind.NONE, Kind.PLAIN) else None
    return check if check.check_in_helper and awaitables.awaitable_at(call) else None


def _is_async_chain(chain: Site[cst.Call]) -> bool:
    """Return False for a project's own `should()` that is known to be synchronous."""
    value = value_of(chain)
    if not value.is_known or value.is_awaitable or value.name == "reactlint.testing.Should":
        return True
    terminals = (member(value, name).function for name in vocabulary.STREAM_TERMINALS)
    return any(terminal and terminal.is_async for terminal in terminals)


def _advice(call: Site[cst.Call]) -> str:
    if call.scope.is_async:
        return "await it"
    if stream_check(call) or wait_helper_at(call):
        return "end it with `.wait()`"
    return "make the function async, and await it"


def _is_safe_to_await(check: Check) -> bool:
    call = check.site
    is_from_a_library = value_of(call).is_awaitable and value_of(call).scope is None
    if check.style is Style.STREAM or (check.style is Style.AWAITED and is_from_a_library):
        # It has a deadline, but a later step may be what it waits for.
        return not any(map(effects.acts, flow.after(call.statement)))
    return is_safe_to_await(call)
