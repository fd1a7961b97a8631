from collections.abc import Iterator
from itertools import islice

import libcst as cst

from reactlint.api import (
    Check,
    Effect,
    Fault,
    Outcome,
    Rewrite,
    Site,
    Statement,
    Style,
    argument,
    arguments,
    called_name,
    calls_in,
    can_fail,
    checks_among,
    confirms_something,
    constant,
    edits,
    effects,
    expects_an_error,
    flow,
    in_poll,
    in_test_flow,
    last_name,
    outcome_after,
    receiver,
    replace,
    rule,
    sleeps_in,
    value_of,
    vocabulary,
    words,
)

from ._guarded_step import SHORTEST_HANG_GUARD
from ._joins import join_at

_JOINS = ("asyncio.gather", "asyncio.wait", "concurrent.futures.wait")
_TIMED_WAITS = (
    "threading.Event.wait",
    "threading.Condition.wait",
    "threading.Condition.wait_for",
    "threading.Lock.acquire",
)
_EXPIRING_SCOPES = {"move_on_after": "fail_after", "move_on_at": "fail_at"}
_COUNTS = ("builtins.len", "builtins.all")
_RECENT_ACTIONS = 6


def _may_have_a_limit(statement: Statement) -> bool:
    code = statement.code
    return code.count("(") > code.count("()") + code.count("asyncio.wait_for(")


@rule(
    "RL503",
    "error",
    on=cst.Call,
    screen=words("return_exceptions", "wait", "wait_for", "acquire", *_EXPIRING_SCOPES).where(
        _may_have_a_limit
    ),
    yields_to=("RL101", "RL102", "RL304"),
)
def ignored_wait_result(call: Site[cst.Call]) -> Iterator[Fault]:
    """Checks for the ignored result of a wait, when only that result shows a failure or a timeout.

    ## Why is this bad?
    `gather(return_exceptions=True)`, `asyncio.wait` and a timed `Event.wait` raise nothing, so the
    test passes although the work failed or never ended. When `move_on_after` expires, it silently
    skips the assertions in its block.

    ## Example
    ```python
    def test_receipt_is_printed(till):
        printed = threading.Event()
        till.print_receipt(on_done=printed.set)
        printed.wait(2)
    ```

    ## Use instead
    ```python
    def test_receipt_is_printed(till):
        printed = threading.Event()
        till.print_receipt(on_done=printed.set)
        assert printed.wait(2)
    ```

    ## What is not reported
    - A wait that a later check or step depends on: `assert till.receipts == 1`, or `task.result()`.
    - A wait that only cleans up: after `task.cancel()`, or after the test's last check.
    - A wait that is meant to expire: `Event().wait(0.1)`, a short wait before `assert not pages`,
      or `move_on_after` around an endless loop.
    - A wait in a fixture, in cleanup or in background code.

    ## Fix safety
    The fix asserts the result of a timed wait. It is unsafe, because the timeout may be intended.
    """
    name = called_name(call)
    if failing_scope := _EXPIRING_SCOPES.get(name.rpartition(".")[2]):
        yield from _expiring_scope(call, failing_scope)
    elif name in _TIMED_WAITS and _is_ignored(call):
        yield from _timed_wait(call)
    elif name in _JOINS and _is_ignored(call):
        yield from _join(call)


def _is_ignored(call: Site[cst.Call]) -> bool:
    """Return True if the test drops the result, or only counts it, which counts exceptions too."""
    if not in_test_flow(call.statement) or expects_an_error(call.statement):
        return False
    if not call.stored_as.isidentifier():
        return call.is_dropped
    uses = flow.uses_of(call.stored_as, call.scope)
    return all(_only_counts(use.statement) for use in uses)


def _only_counts(statement: Statement) -> bool:
    """Return True for `assert len(results) == 2` and `assert all(results)`."""
    claims = [
        claim for action in effects.actions_in(statement) for claim in effects.claims_of(action)
    ]
    counts = (claim.subject for claim in claims if called_name(claim.subject) in _COUNTS)
    counted = [given for count in counts for given in arguments(count) if given.path]
    return bool(claims) and len(counted) == len(claims)


def _timed_wait(call: Site[cst.Call]) -> Iterator[Fault]:
    statement = call.statement
    limit = argument(call, 0 if last_name(call.node) == "wait" else 1, "timeout")
    seconds = constant(limit)
    if limit is None or seconds in (None, 0) or in_poll(statement) or _is_a_pause(call):
        return
    guards_a_hang = isinstance(seconds, int | float) and seconds >= SHORTEST_HANG_GUARD
    may_be_a_quiet_window = not guards_a_hang and can_fail(flow.after(statement))
    if may_be_a_quiet_window or _only_cleans_up(statement):
        return
    outcome = outcome_after(
        flow.edges_past(statement), call.variables, affects_product=True, affects_later_steps=True
    )
    if outcome is Outcome.CANNOT_FAIL:
        fix = Rewrite("Assert the result", (replace(call, cst.Assert(edits.bare(call.node))),))
        yield Fault(
            call,
            "this wait returns False on a timeout, and the test ignores the result",
            "assert its result",
            fix=fix if call.is_dropped and not call.node.lpar else None,
        )


def _is_a_pause(call: Site[cst.Call]) -> bool:
    """Return True for a wait on an event that is made here and that nothing can set."""
    event = receiver(call)
    made = value_of(event).site if event and last_name(call.node) == "wait" else None
    if event is None or made is None or made == event:
        return made is not None
    if made.scope is not call.scope or not event.path.isidentifier():
        return False
    uses = flow.uses_of(event.path, call.scope)
    return all(
        use.parent and last_name(use.parent.node) in ("wait", "clear", "is_set") for use in uses
    )


def _only_cleans_up(wait: Statement) -> bool:
    """Return True if the test's checks are over, and it has started nothing new since."""
    for statement in flow.before(wait):
        if Effect.CHECK in effects.effects_of(statement):
            return not can_fail(flow.after(wait))
        is_a_signal = flow.step_of(statement) and effects.recorded_in(statement)
        if effects.acts(statement) and not (is_a_signal or effects.stops(statement)):
            break
    return False


def _join(call: Site[cst.Call]) -> Iterator[Fault]:
    statement, is_gather = call.statement, last_name(call.node) == "gather"
    if is_gather and constant(argument(call, None, "return_exceptions")) is not True:
        return
    if called_name(call).startswith("asyncio") and not call.is_awaited:
        return
    if _follows_a_stop(statement):
        return
    join = join_at(call)
    lost = join.lost_check
    if not lost and (not join.is_the_step_itself or _is_checked_later(statement)):
        return
    # A failed assertion shows only in its task, but a failed step may also show in the product.
    may_show = not lost and not call.stored_as
    outcome = outcome_after(flow.edges_past(statement), join.handles, affects_product=may_show)
    if outcome is Outcome.CANNOT_FAIL:
        what = "a failed task" if is_gather else "a failed task or a timeout"
        yield Fault(
            call,
            f"{what} shows only in this result, which is not checked",
            "remove `return_exceptions`, or check each result"
            if is_gather
            else "call `.result()` on each task afterwards",
            related={lost.site: "a failure here is lost"} if lost else {},
        )


def _is_checked_later(join: Statement) -> bool:
    """Return True if a later assertion may check the work's side effects, and so its failures."""
    others = (later for later in flow.after(join) if not later.mentions(join.binds))
    return any(checks_among(others))


def _follows_a_stop(join: Statement) -> bool:
    """Return True if the join comes soon after a stop, which is what makes the tasks raise."""
    recent = [*effects.actions_in(join), *islice(effects.actions_before(join), _RECENT_ACTIONS)]
    return any(action.effect is Effect.STOP for action in recent)


def _expiring_scope(scope: Site[cst.Call], failing_scope: str) -> Iterator[Fault]:
    block = scope.statement
    if block.keyword != "with" or not in_test_flow(block) or in_poll(block):
        return
    wait = next((statement for statement in block.inside() if statement.awaits), None)
    if wait is None or _is_meant_to_expire(scope):
        return
    checks = checks_among(
        statement for statement in block.inside() if statement.index >= wait.index
    )
    skipped = next(filter(_needs_the_wait_to_end, checks), None)
    expiry = [flow.Edge(wait, block, is_error=True)]
    if skipped and outcome_after(expiry, block.binds, affects_product=True) is Outcome.CANNOT_FAIL:
        yield Fault(
            scope,
            "when this timeout expires, the assertions in its block are silently skipped",
            f"use `{failing_scope}`; if it is meant to expire, assert after the block",
            related={skipped.site: "skipped on a timeout"},
        )


def _needs_the_wait_to_end(check: Check) -> bool:
    """Return False for `pytest.fail()`, a claim that nothing came, or a guard in a helper."""
    if check.style is Style.HELPER:
        return last_name(check.site.node) in vocabulary.CHECKING
    is_a_claim = check.style is not Style.FAIL and not check.only_narrows_a_type
    return is_a_claim and confirms_something([check.statement])


def _is_meant_to_expire(scope: Site[cst.Call]) -> bool:
    """Return True if the block sleeps past its limit, or has a loop with no end of its own."""
    limit, body = constant(argument(scope, 0, "delay", "seconds")), list(scope.statement.inside())
    lengths = [sleep.seconds or 0 for statement in body for sleep in sleeps_in(statement)]
    if isinstance(limit, int | float) and any(length >= limit for length in lengths):
        return True
    called = (last_name(call.node) for statement in body for call in calls_in(statement))
    loops = (statement for statement in body if statement.keyword in flow.LOOPS)
    return "sleep_forever" in called or any(
        (loop.is_async or flow.is_always_entered(loop)) and not flow.exits_of(loop)
        for loop in loops
    )
