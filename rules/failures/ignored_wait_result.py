from collections.abc import Iterator
from itertools import islice
from typing import Any

import libcst as cst

from reactlint.api import (
    Fault,
    Rewrite,
    Site,
    Statement,
    Style,
    argument,
    called_name,
    calls_in,
    can_fail,
    checks_among,
    checks_in,
    confirms_something,
    constant,
    edits,
    expects_an_error,
    flow,
    in_poll,
    in_test_flow,
    is_test,
    last_name,
    replace,
    rule,
    value_of,
    vocabulary,
    words,
)

_WAITS_FOR_MANY = ("asyncio.gather", "asyncio.wait", "concurrent.futures.wait")
_TIMED = (
    "threading.Event.wait",
    "threading.Condition.wait",
    "threading.Condition.wait_for",
    "threading.Lock.acquire",
)
_EXPIRING_SCOPES = ("move_on_after", "move_on_at")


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
    """A wait that reports a failure or a timeout in its result, which is dropped.

    `gather(return_exceptions=True)`, `asyncio.wait` and a timed `Event.wait` raise nothing. When
    `move_on_after` expires, it skips the assertions in its block.

    ## Flagged
    ```python
    def test_receipt_is_printed(till):
        printed = threading.Event()
        till.print_receipt(on_done=printed.set)
        printed.wait(2)
    ```

    ## Instead
    ```python
    def test_receipt_is_printed(till):
        printed = threading.Event()
        till.print_receipt(on_done=printed.set)
        assert printed.wait(2)
    ```

    ## Left alone
    Cleanup, tasks that have just been cancelled, and an outcome that a later assertion checks.

    ## Fix
    Safe: asserts the result of a timed wait.
    """
    name = called_name(call)
    if name.endswith(_EXPIRING_SCOPES):
        yield from _skippable_assertions(call)
    elif name in _TIMED:
        yield from _timed_wait(call)
    elif name in _WAITS_FOR_MANY and (call.is_awaited or not name.startswith("asyncio")):
        yield from _wait_for_many(call)


def _timed_wait(call: Site[cst.Call]) -> Iterator[Fault]:
    limit = argument(call, 0 if last_name(call.node) == "wait" else 1, "timeout")
    if limit is None or constant(limit) is None or in_poll(call.statement):
        return
    if _goes_unchecked(call, call.at(call.node.func).variables):
        # Before a check that nothing happened, the timeout may be the point.
        can_fix = (
            call.is_dropped and not call.node.lpar and not can_fail(flow.after(call.statement))
        )
        change = replace(call, cst.Assert(edits.bare(call.node)))
        fix = Rewrite("Assert the result", (change,), safe=True) if can_fix else None
        yield Fault(
            call, "this returns False on a timeout, and nothing looks", "assert its result", fix=fix
        )


def _wait_for_many(call: Site[cst.Call]) -> Iterator[Fault]:
    is_gather = last_name(call.node) == "gather"
    if is_gather and constant(argument(call, None, "return_exceptions")) is not True:
        return
    ends_on = argument(call, None, "return_when")
    if (
        ends_on
        and last_name(ends_on.node) == "FIRST_COMPLETED"
        and not argument(call, None, "timeout")
    ):
        return
    waited = [call.at(arg.value) for arg in call.node.args if not arg.keyword]
    names = frozenset(name for it in waited for name in it.variables)
    if (
        not all(map(_is_others_work, waited))
        and not _follows_cancellation(call.statement)
        and _goes_unchecked(call, names)
    ):
        what = "a failed task" if is_gather else "a failed task or a timeout"
        yield Fault(
            call,
            f"{what} shows only in this result, which is not checked",
            "use a plain `gather`, or read each result",
        )


def _is_others_work(tasks: Site[Any]) -> bool:
    """Draining the background tasks that the code under test keeps."""
    made = (value_of(tasks).site if type(tasks.node) is cst.Name else None) or tasks
    if isinstance(made.node, cst.ListComp | cst.SetComp) and type(made.node.elt) is cst.Name:
        made = made.at(made.node.for_in.iter)
    return type(made.node) is cst.Attribute or last_name(made.node) == "all_tasks"


def _goes_unchecked(call: Site[cst.Call], names: frozenset[str]) -> bool:
    statement = call.statement
    if not in_test_flow(statement) or not _is_ignored(call) or expects_an_error(statement):
        return False
    results = statement.binds
    later = [line for line in flow.after(statement) if not line.mentions(results)]
    is_read = any(line.mentions(names) and _reads_outcome(line) for line in later)
    is_cleanup = not is_test(call.scope) and call.scope.name in vocabulary.TIDYING
    return not (is_read or is_cleanup or confirms_something(later))


def _is_ignored(call: Site[cst.Call]) -> bool:
    """Dropped, or only counted: exceptions are true and have a length like any result."""
    uses = flow.uses_of(call.stored_as, call.scope) if call.stored_as.isidentifier() else None
    if uses is None:
        return call.is_dropped
    return all(use.passed_to and last_name(use.passed_to.node) in ("len", "all") for use in uses)


def _reads_outcome(line: Statement) -> bool:
    return (
        line.keyword in ("for", "return")
        or bool(checks_in(line))
        or line.awaits
        or any(last_name(call.node) in ("result", "exception") for call in calls_in(line))
    )


def _follows_cancellation(statement: Statement) -> bool:
    steps = [
        call for line in (statement, *islice(flow.before(statement), 6)) for call in calls_in(line)
    ]
    return any(last_name(call.node) in vocabulary.TIDYING for call in steps)


def _skippable_assertions(scope: Site[cst.Call]) -> Iterator[Fault]:
    block = scope.statement
    if block.keyword != "with" or not in_test_flow(block):
        return
    handle = scope.stored_as
    if handle and any(
        last_name(it.parent.node) in ("cancel", "cancel_called", "cancelled_caught")
        for it in flow.uses_of(handle, scope.scope)
        if it.parent
    ):
        return
    body = list(block.inside())
    waits = next((line for line in body if line.awaits), None)
    skipped = [
        it
        for it in checks_among(body)
        if waits
        and it.statement.index >= waits.index
        and it.style is not Style.FAIL
        and not it.only_narrows_a_type
    ]
    if (
        skipped
        and not confirms_something(flow.after(block))
        and not any(it.keyword == "raise" for it in flow.after(block))
    ):
        yield Fault(
            scope,
            "when this expires, the assertions in its block are skipped",
            "use `fail_after`, or assert that `cancelled_caught` is false",
            related={skipped[0].site: "skipped on a timeout"},
        )
