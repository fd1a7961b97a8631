import re
from collections.abc import Iterator
from itertools import islice

import libcst as cst

from reactlint.api import (
    EXPIRING_SCOPES,
    Fault,
    Rewrite,
    Site,
    Statement,
    Style,
    argument,
    arguments,
    bare,
    called_name,
    calls_in,
    checks_among,
    checks_in,
    confirms_something,
    constant,
    expects_an_error,
    flow,
    in_poll,
    in_test_flow,
    is_tidying,
    last_name,
    only_narrows_a_type,
    replace,
    rule,
    words,
)

_WAITS_FOR_MANY = ("asyncio.wait", "concurrent.futures.wait")
_TIMED = (
    "threading.Event.wait",
    "threading.Condition.wait",
    "threading.Condition.wait_for",
    "threading.Lock.acquire",
)


@rule(
    "RL503",
    "error",
    on=cst.Call,
    screen=words("return_exceptions", "wait", "wait_for", "acquire", *EXPIRING_SCOPES).matching(
        r"return_exceptions|move_on|(?<!asyncio\.wait_for)\((?!\))"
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
    statement, name = call.statement, called_name(call)
    if name.endswith(EXPIRING_SCOPES):
        yield from _skippable_assertions(call)
        return
    is_gather = (
        name == "asyncio.gather" and constant(argument(call, None, "return_exceptions")) is True
    )
    limit = (
        argument(call, 0 if name.endswith(".wait") else 1, "timeout") if name in _TIMED else None
    )
    is_timed = limit is not None and constant(limit) is not None
    if not (is_gather or is_timed or name in _WAITS_FOR_MANY) or not in_test_flow(statement):
        return
    if (
        not _is_ignored(call)
        or (name.startswith("asyncio") and not call.is_awaited)
        or expects_an_error(statement)
    ):
        return
    later = [
        line
        for line in flow.after(statement)
        if not flow.shares_variable(line, flow.assigned_names(statement))
    ]
    names = (
        {name for it in arguments(call) for name in flow.variables(it.text)}
        if not is_timed
        else flow.variables(call.at(call.node.func).text)
    )
    if confirms_something(later) or any(
        flow.shares_variable(line, names) and _reads_outcome(line) for line in later
    ):
        return
    if is_timed and not in_poll(statement) and not is_tidying(call.scope.name):
        fix = Rewrite("Assert the result", (replace(call, cst.Assert(bare(call.node))),), safe=True)
        can_fix = call.is_dropped and not call.node.lpar and not any(checks_among(later))
        yield Fault(
            call,
            "this returns False on a timeout, and nothing looks",
            "assert its result",
            fix=fix if can_fix else None,
        )
    elif not is_timed and not _follows_cancellation(statement) and not is_tidying(call.scope.name):
        message = (
            "a failed task"
            + ("" if is_gather else " or a timeout")
            + " shows only in this result, which is not checked"
        )
        yield Fault(call, message, "use a plain `gather`, or read each result")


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
        or bool(re.search(r"await|result\(|exception\(", line.code))
    )


def _follows_cancellation(statement: Statement) -> bool:
    steps = [
        call for line in (statement, *islice(flow.before(statement), 6)) for call in calls_in(line)
    ]
    return any(is_tidying(last_name(call.node)) for call in steps)


def _skippable_assertions(scope: Site[cst.Call]) -> Iterator[Fault]:
    block = scope.statement
    if block.keyword != "with" or not in_test_flow(block):
        return
    handle = scope.stored_as
    if handle and any(
        "cancel" in last_name(it.parent.node)
        for it in flow.uses_of(handle, scope.scope)
        if it.parent
    ):
        return
    body = list(block.inside())
    waits = next(
        (line for line in body if "await " in line.code or line.code.startswith("async")), None
    )
    skipped = [
        it
        for it in checks_among(body)
        if waits
        and it.statement.index >= waits.index
        and it.style is not Style.FAIL
        and not only_narrows_a_type(it)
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
