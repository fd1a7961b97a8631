from collections.abc import Iterator
from itertools import islice

import libcst as cst

from reactlint.api import (
    Fault,
    Rewrite,
    Role,
    Site,
    Statement,
    argument,
    called_name,
    calls_in,
    can_fail,
    checks_in,
    claims_among,
    constant,
    edits,
    expects_an_error,
    flow,
    in_poll,
    in_test_flow,
    last_name,
    only_logs,
    receiver,
    references,
    replace,
    role_of,
    rule,
    value_of,
    vocabulary,
    words,
)

from ._expiry import skipped_check
from ._joins import join_at
from ._sequel import sequel

_WAITS_FOR_MANY = ("asyncio.gather", "asyncio.wait", "concurrent.futures.wait")
_TIMED = (
    "threading.Event.wait",
    "threading.Condition.wait",
    "threading.Condition.wait_for",
    "threading.Lock.acquire",
)
_EXPIRING_SCOPES = {"move_on_after": "fail_after", "move_on_at": "fail_at"}
_SETS_NOTHING = ("wait", "clear", "is_set")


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
    Cleanup, and an outcome that later steps or assertions depend on. Joining a task that has been
    cancelled or left to run beside the test, unless it asserts. An event that nothing can set,
    which is a pause. A scope that is meant to expire. A timed wait in a helper that its own file
    does not call, as what follows it is out of sight.

    ## Fix
    Unsafe, as the timeout may be intended: asserts the result of a timed wait.
    """
    name = called_name(call)
    if failing := _EXPIRING_SCOPES.get(name.rpartition(".")[2]):
        is_entered = call.statement.keyword == "with" and in_test_flow(call.statement)
        if is_entered and (skipped := skipped_check(call)):
            yield Fault(
                call,
                "when this expires, the assertions in its block are skipped",
                f"use `{failing}`; if it is meant to expire, assert after the block",
                related={skipped.site: "skipped on a timeout"},
            )
    elif name in _TIMED and _is_ignored(call):
        yield from _timed_wait(call)
    elif name in _WAITS_FOR_MANY and _is_ignored(call):
        yield from _wait_for_many(call)


def _is_ignored(call: Site[cst.Call]) -> bool:
    """Dropped, or only counted: exceptions are true and have a length like any result."""
    role = role_of(call.scope)
    is_cleanup = role is not Role.TEST and call.scope.name in vocabulary.TIDYING
    if not in_test_flow(call.statement) or is_cleanup or expects_an_error(call.statement):
        return False
    if not call.stored_as.isidentifier():
        return call.is_dropped
    uses = flow.uses_of(call.stored_as, call.scope)
    return all(use.passed_to and last_name(use.passed_to.node) in ("len", "all") for use in uses)


def _timed_wait(call: Site[cst.Call]) -> Iterator[Fault]:
    limit = argument(call, 0 if last_name(call.node) == "wait" else 1, "timeout")
    if constant(limit) in (None, 0) or limit is None or in_poll(call.statement):
        return
    is_a_gate = role_of(call.scope) is Role.SET_UP or any(map(_goes_on, sequel(call.statement)))
    is_called_elsewhere = role_of(call.scope) is Role.HELPER and not references(call.scope)
    if is_a_gate or is_called_elsewhere or _is_a_pause(call):
        return
    change = replace(call, cst.Assert(edits.bare(call.node)))
    fix = (
        Rewrite("Assert the result", (change,)) if call.is_dropped and not call.node.lpar else None
    )
    message = "this returns False on a timeout, and nothing looks"
    yield Fault(call, message, "assert its result", fix=fix)


def _goes_on(line: Statement) -> bool:
    """A step or a claim that judges the wait, or expects its timeout. "No errors" does neither."""
    if checks_in(line):
        claims = claims_among([line])
        return not all(
            it.says_nothing_is_there and it.topic.path in vocabulary.FAILURES for it in claims
        )
    steps = (it for it in calls_in(line)[:1] if not only_logs(it))
    return any(last_name(it.node) not in vocabulary.TIDYING for it in steps)


def _is_a_pause(call: Site[cst.Call]) -> bool:
    """The wait of an event that is made here and that nothing else can reach."""
    event = receiver(call)
    made = value_of(event).site if event and last_name(call.node) == "wait" else None
    if event is None or made is None or made == event:
        return made is not None
    if made.scope is not call.scope or not event.path.isidentifier():
        return False
    uses = flow.uses_of(event.path, call.scope)
    return all(it.parent and last_name(it.parent.node) in _SETS_NOTHING for it in uses)


def _wait_for_many(call: Site[cst.Call]) -> Iterator[Fault]:
    is_gather = last_name(call.node) == "gather"
    if is_gather and constant(argument(call, None, "return_exceptions")) is not True:
        return
    ends_on = argument(call, None, "return_when")
    is_a_race = ends_on and last_name(ends_on.node) == "FIRST_COMPLETED"
    if is_a_race and not argument(call, None, "timeout"):
        return
    if called_name(call).startswith("asyncio") and not call.is_awaited:
        return
    join = join_at(call)
    later = [line for line in sequel(call.statement) if not line.mentions(call.statement.binds)]
    is_read = any(line.mentions(join.handles) and _reads_outcome(line) for line in later)
    if is_read or _follows_cancellation(call.statement):
        return
    lost = join.lost_check
    is_meant_to_fail = any(can_fail(function.statements) for function, _ in join.functions)
    if lost or (join.is_the_step_itself and not is_meant_to_fail and not can_fail(later)):
        what = "a failed task" if is_gather else "a failed task or a timeout"
        yield Fault(
            call,
            f"{what} shows only in this result, which is not checked",
            "remove `return_exceptions`, or check each result"
            if is_gather
            else "call `.result()` on each of them afterwards",
            related={lost.site: "a failure here is lost"} if lost else {},
        )


def _reads_outcome(line: Statement) -> bool:
    return (
        line.keyword in ("for", "return")
        or bool(checks_in(line))
        or line.awaits
        or any(last_name(call.node) in ("result", "exception") for call in calls_in(line))
    )


def _follows_cancellation(statement: Statement) -> bool:
    lines = (statement, *islice(flow.before(statement), 6))
    return any(last_name(it.node) in vocabulary.TIDYING for line in lines for it in calls_in(line))
