from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    Claim,
    Fault,
    Outcome,
    Site,
    Statement,
    argument,
    can_fail,
    claims_among,
    edits,
    flow,
    in_test_flow,
    last_name,
    outcome_after,
    poll_at,
    receiver,
    rule,
    screens,
    sleeps_in,
    wait_helper_at,
)

_CALL_RECORDS = (
    "assert_not_awaited", "assert_not_called", "await_count", "call_count", "called", "mock_calls",
)  # fmt: skip


@rule(
    "RL203",
    "error",
    on=(cst.For, cst.While),
    screen=screens.SLEEPS.blocks("for", "while") | screens.WAIT_HELPERS,
)
def poll_never_fails(site: Site[Any]) -> Iterator[Fault]:
    """Checks for a polling loop that does not fail the test when it runs out of attempts or time.

    The rule also reports an `eventually` that only asserts that nothing was called, because its
    first attempt always passes.

    ## Why is this bad?
    If the condition never becomes true, the loop just ends, and the test goes on as if it had.

    ## Example
    ```python
    async def test_kiln_heats(kiln):
        for _ in range(50):
            if kiln.hot:
                break
            await asyncio.sleep(0.01)
    ```

    ## Use instead
    ```python
    async def test_kiln_heats(kiln):
        async for attempt in eventually():
            with attempt:
                assert kiln.hot
    ```

    ## What is not reported
    - A poll that fails when it runs out: `else: pytest.fail("never got hot")`.
    - A poll that a later check or step depends on, such as `assert kiln.hot`, `pots[0]` or
      `kiln.unload()`. That step may be in the caller of a helper.
    - A helper that tells its caller how the poll ended: `return False`.
    - A poll in a fixture, in cleanup or in background code.
    """
    loop = site.statement
    if type(site.node) is cst.For and _passes_at_once(site.at(site.node.iter), loop):
        message = "this passes at the first attempt, so it misses a call that comes later"
        yield Fault(loop, message, "watch for a while with `consistently(seconds)`")
        return
    poll = poll_at(loop) if _pauses(loop) else None
    if not (poll and poll.is_bounded and poll.conditions and in_test_flow(loop)):
        return
    if can_fail(loop.inside()):
        return  # The check may be the one that fails on the last attempt.
    if any(map(flow.skips, flow.reachable_from(poll.timeout_edges))):
        return  # The test says that it could not run.
    watched = frozenset[str]().union(*(condition.reads for condition in poll.conditions))
    outcome = outcome_after(
        poll.timeout_edges, wrong_variables=watched, affects_product=True, affects_later_steps=True
    )
    if outcome is Outcome.CANNOT_FAIL:
        condition = poll.conditions[0]
        advice = "fail on a timeout, or assert the condition with `reactlint.testing.eventually`"
        yield Fault(
            loop,
            "the test does not fail when this poll runs out of attempts or time",
            edits.adapt_wait_advice(advice, site.module),
            related={}
            if condition is loop
            else {condition: "the test goes on even if this is never true"},
        )


def _pauses(loop: Statement) -> bool:
    """Return True if this very loop sleeps, and not just one inside it."""
    return any(sleeps_in(step) for step in loop.inside() if flow.enclosing_loop(step) is loop)


def _passes_at_once(attempts: Site[Any], loop: Statement) -> bool:
    """Return True for an `eventually` that waits for a count of calls to be zero."""
    if type(attempts.node) is cst.Call and last_name(attempts.node) == "turns":
        attempts = receiver(attempts) or attempts
    if type(attempts.node) is not cst.Call or wait_helper_at(attempts) != "eventually":
        return False
    claims = list(claims_among(loop.inside()))
    return (
        bool(claims) and not argument(attempts, None, "hold") and all(map(_asserts_no_call, claims))
    )


def _asserts_no_call(claim: Claim) -> bool:
    asked = claim.subject.method_call or claim.topic
    return claim.says_nothing_is_there and last_name(asked.node) in _CALL_RECORDS
