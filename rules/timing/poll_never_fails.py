from collections.abc import Iterator
from itertools import islice
from typing import Any

import libcst as cst

from reactlint.api import (
    Claim,
    Fault,
    Role,
    Site,
    Statement,
    argument,
    calls_in,
    can_fail,
    checks_in,
    claims_among,
    confirms_something,
    edits,
    flow,
    in_test_flow,
    is_test,
    last_name,
    only_logs,
    poll_at,
    receiver,
    role_of,
    rule,
    screens,
    sleeps_in,
    vocabulary,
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
    """A bounded poll that runs out without failing.

    When the condition never comes true, the loop just ends and the test goes on as if it had. This
    also covers an `eventually` that only says that nothing was called: its first attempt passes.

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
    `else: fail`, a condition that is asserted or returned afterwards, an item that is taken next,
    a helper whose callers go on to assert, set-up and cleanup.
    """
    loop = site.statement
    body = list(loop.inside())
    if type(site.node) is cst.For and _passes_at_once(site.at(site.node.iter), body):
        message = "this holds at the first attempt, so a call that comes later goes unseen"
        yield Fault(loop, message, "watch for a while with `consistently(seconds)`")
        return
    pauses = (it for line in body if flow.enclosing_loop(line) is loop for it in sleeps_in(line))
    if all(pause.seconds == 0 for pause in pauses):
        return
    poll = poll_at(loop)
    if not (poll and poll.is_bounded and in_test_flow(loop)) or can_fail(body):
        return
    if not is_test(loop.scope) and _leaves_it_to_the_test(loop):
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
    if any(it.keyword == "while" and can_fail(it.inside()) for it in loop.ancestors()):
        return  # It is one round of a retry that fails in the end.
    later = list(flow.after(loop))
    if _tells_how_it_ended(body, later) or confirms_something(later):
        return
    watched = frozenset[str]().union(*(it.reads for it in conditions), *(it.binds for it in body))
    # An `assert` that only narrows a type is no check, yet it fails if the poll found nothing.
    judges = (line for line in later if line.keyword == "assert" or checks_in(line))
    watched -= {"len"}
    if any(line.mentions(watched) for line in judges) or _takes_an_item(loop, watched):
        return
    advice = "fail when it runs out, or assert the condition with `reactlint.testing.eventually`"
    yield Fault(
        loop,
        "when this poll runs out, nothing fails",
        edits.noting_the_dependency(advice, site.module),
        related={}
        if conditions[0] is loop
        else {conditions[0]: "the test goes on even if this never holds"},
    )


def _takes_an_item(loop: Statement, watched: frozenset[str]) -> bool:
    """Of what it waited for, in the very next step, which raises if the item is not there."""
    aliases = watched.union(*(it.binds for it in flow.before(loop) if it.mentions(watched)))
    step = next(flow.after(loop), None)
    items = Site.of(step).find(cst.Subscript) if step else ()
    return any(
        type(it.node.slice[0].slice) is cst.Index and it.at(it.node.value).variables & aliases
        for it in items
    )


def _passes_at_once(attempts: Site[Any], body: list[Statement]) -> bool:
    """A count of calls only grows, so there is no waiting for it to be nought."""
    if type(attempts.node) is cst.Call and last_name(attempts.node) == "turns":
        attempts = receiver(attempts) or attempts
    if type(attempts.node) is not cst.Call or wait_helper_at(attempts) != "eventually":
        return False
    claims = list(claims_among(body))
    return (
        bool(claims) and not argument(attempts, None, "hold") and all(map(_denies_a_call, claims))
    )


def _denies_a_call(claim: Claim) -> bool:
    asked = claim.subject.method_call or claim.topic
    return claim.says_nothing_is_there and last_name(asked.node) in _CALL_RECORDS


def _leaves_it_to_the_test(loop: Statement) -> bool:
    """It is in set-up, in a helper that tidies up, or in one whose callers go on to check."""
    helper = loop.scope
    steps = filter(None, map(flow.step_of, flow.before(loop)))
    names = (helper.name, *(last_name(it.node) for it in islice(steps, 2)))
    if role_of(helper) is Role.SET_UP or any(name in vocabulary.TIDYING for name in names):
        return True
    return any(
        role_of(use.scope) is Role.SET_UP or confirms_something(flow.after(use))
        for use in flow.callers(helper)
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
