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
    can_fail,
    checks_among,
    confirms_something,
    counts_down,
    exits_of,
    flow,
    in_test_flow,
    is_bounded,
    is_tidying,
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
        or is_tidying(loop.scope.name)
    ):
        return
    conditions = _conditions(loop)
    if not conditions:
        return
    later = list(flow.after(loop))
    if any(line.keyword == "raise" or _reports_the_outcome(line, body) for line in later):
        return
    watched = {word for line in (*conditions, *body) for word in flow.words_of(line)} & {
        word for line in conditions for word in flow.words_of(line)
    }
    watched |= {name for line in body for name in flow.assigned_names(line)}
    watched = {word for word in watched if not iskeyword(word) and word not in ("self", "len")}
    if confirms_something(later) or any(
        not watched.isdisjoint(flow.words_of(it.statement)) for it in checks_among(later)
    ):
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


def _reports_the_outcome(line: Statement, body: list[Statement]) -> bool:
    """The caller, or a branch, learns how the poll ended."""
    if line.keyword == "return":
        return line.code != "return"
    return "skip" in line.code or any(it.keyword == "return" and it.code != "return" for it in body)
