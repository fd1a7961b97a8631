import re
from collections.abc import Iterator
from keyword import iskeyword
from typing import Any

import libcst as cst

from reactlint.api import (
    SLEEPS,
    Fault,
    Site,
    Statement,
    calls_in,
    can_fail,
    checks_among,
    confirms_something,
    counts_down,
    exits_of,
    flow,
    in_test_flow,
    is_bounded,
    is_test,
    is_tidying,
    last_name,
    only_logs,
    rule,
    sleeps_in,
)


@rule("RL203", "error", on=(cst.For, cst.While), screen=SLEEPS.blocks("for", "while"))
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
    if (
        not is_bounded(loop)
        or not in_test_flow(loop)
        or can_fail(body)
        or (is_tidying(loop.scope.name) and not is_test(loop.scope))
    ):
        return
    conditions = _conditions(loop)
    if not conditions:
        return
    if any(
        re.search("(?i)expect|assert|raises|warns", last_name(it.node))
        for it in flow.enclosing_contexts(loop)
    ):
        return  # Leaving the block is the check.
    later = list(flow.after(loop))
    if _tells_how_it_ended(body, later) or confirms_something(later):
        return
    watched = {word for line in conditions for word in flow.words_of(line) if not iskeyword(word)}
    watched = watched.union(*map(flow.assigned_names, body)) - {"self", "len"}
    if any(not watched.isdisjoint(flow.words_of(it.statement)) for it in checks_among(later)):
        return
    yield Fault(
        loop,
        "when this poll runs out, nothing fails",
        "add `else: pytest.fail(...)`, or assert the condition with `reactlint.testing.eventually`",
        related={}
        if conditions[0] is loop
        else {conditions[0]: "the test goes on even if this never holds"},
    )


def _conditions(loop: Statement) -> list[Statement]:
    """The tests on which it ends early."""
    guards = [line.parent.opener for line in exits_of(loop) if line.parent]
    found = [it for it in guards if it.keyword == "if" and not counts_down(it, loop)]
    is_combined = loop.keyword == "while" and (" and " in loop.code or not counts_down(loop, loop))
    return (
        [*found, loop] if is_combined and not re.fullmatch(r"while (True|1):", loop.code) else found
    )


def _tells_how_it_ended(body: list[Statement], later: list[Statement]) -> bool:
    """By a result, by raising or skipping, or by doing something else when it runs out."""
    returns = [line.code for line in (*body, *later) if line.keyword == "return"]
    if any(code != "return" for code in returns):
        return True
    if any(line.keyword == "return" for line in body) and any(map(_acts, later)):
        return True
    return any(line.keyword == "raise" or "skip" in line.code for line in later)


def _acts(line: Statement) -> bool:
    return not all(map(only_logs, calls_in(line)))
