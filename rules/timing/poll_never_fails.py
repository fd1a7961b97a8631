from collections.abc import Iterator
from typing import Any

import libcst as cst

from reactlint.api import (
    Fault,
    Site,
    Statement,
    calls_in,
    can_fail,
    checks_among,
    confirms_something,
    flow,
    in_test_flow,
    is_test,
    last_name,
    only_logs,
    poll_at,
    rule,
    screens,
    sleeps_in,
    vocabulary,
)


@rule("RL203", "error", on=(cst.For, cst.While), screen=screens.SLEEPS.blocks("for", "while"))
def poll_never_fails(site: Site[Any]) -> Iterator[Fault]:
    """A bounded poll that runs out without failing.

    When the condition never comes true, the loop just ends and the test goes on as if it had.

    ## Flagged
    ```python
    async def test_kiln_heats(kiln):
        for _ in range(50):
            if kiln.hot:
                break
            await asyncio.sleep(0.01)
    ```

    ## Instead
    ```python
    async def test_kiln_heats(kiln):
        async for attempt in eventually():
            with attempt:
                assert kiln.hot
    ```

    ## Left alone
    `else: fail`, a condition that is asserted or returned afterwards, and cleanup.
    """
    loop = site.statement
    body = list(loop.inside())
    if not any(flow.enclosing_loop(line) is loop and sleeps_in(line) for line in body):
        return
    poll = poll_at(loop)
    is_cleanup = loop.scope.name in vocabulary.TIDYING and not is_test(loop.scope)
    if not (poll and poll.is_bounded and in_test_flow(loop)) or is_cleanup or can_fail(body):
        return
    guards = [line.parent.opener for line in poll.exits if line.parent]
    conditions = [it for it in guards if it.keyword == "if" and not poll.counts_down(it)]
    if type(site.node) is cst.While and not poll.has_no_condition:
        is_combined = type(site.node.test) is cst.BooleanOperation
        conditions += [loop] if is_combined or not poll.counts_down(loop) else []
    if not conditions:
        return
    if any(last_name(it.node) in vocabulary.CHECKING for it in flow.enclosing_contexts(loop)):
        return  # Leaving the block is the check.
    later = list(flow.after(loop))
    if _tells_how_it_ended(body, later) or confirms_something(later):
        return
    watched = frozenset[str]().union(*(it.reads for it in conditions), *(it.binds for it in body))
    if any(it.statement.mentions(watched - {"len"}) for it in checks_among(later)):
        return
    yield Fault(
        loop,
        "when this poll runs out, nothing fails",
        "add `else: pytest.fail(...)`, or assert the condition with `reactlint.testing.eventually`",
        related={}
        if conditions[0] is loop
        else {conditions[0]: "the test goes on even if this never holds"},
    )


def _tells_how_it_ended(body: list[Statement], later: list[Statement]) -> bool:
    """By a result, by raising or skipping, or by doing something else when it runs out."""
    if any(line.keyword == "return" and line.node.value for line in (*body, *later)):
        return True
    if any(line.keyword == "return" for line in body) and any(map(_acts, later)):
        return True
    return any(line.keyword == "raise" or flow.skips(line) for line in later)


def _acts(line: Statement) -> bool:
    return not all(map(only_logs, calls_in(line)))
