import re
from collections.abc import Iterator

import libcst as cst

from reactlint.api import (
    Fault,
    Outcome,
    Relation,
    Site,
    Statement,
    argument,
    called_name,
    calls_in,
    claims_among,
    clocks,
    constant,
    edge_to_handler,
    expected_by,
    expected_errors,
    expects_an_error,
    flow,
    handlers_around,
    in_poll,
    in_test_flow,
    is_test,
    outcome_after,
    references,
    rule,
    screens,
    value_of,
)

_LONGEST_TIGHT_DEADLINE = 0.25
# The calls that raise when they run out of time, with the position and keyword of their limit.
_RAISING = {
    "asyncio.wait_for": (1, "timeout"),
    "asyncio.timeout": (0, "delay"),
    "async_timeout.timeout": (0, "delay"),
    "anyio.fail_after": (0, "delay"),
    "trio.fail_after": (0, "seconds"),
    "concurrent.futures.Future.result": (0, "timeout"),
    "queue.Queue.get": (1, "timeout"),
    "subprocess.Popen.wait": (0, "timeout"),
    "subprocess.Popen.communicate": (1, "timeout"),
    "subprocess.run": (None, "timeout"),
    "subprocess.check_output": (None, "timeout"),
}
# The calls that return False instead.
_RETURNING_FALSE = {
    "threading.Event.wait": (0, "timeout"),
    "threading.Condition.wait": (0, "timeout"),
    "threading.Condition.wait_for": (1, "timeout"),
    "threading.Lock.acquire": (1, "timeout"),
}
_WORDS = frozenset(name.rpartition(".")[2] for name in (*_RAISING, *_RETURNING_FALSE))
_MAY_TAKE_A_LIMIT = re.compile(
    r"\b(?:wait_for|timeout|fail_after|wait|result|acquire|communicate)\s*\((?!\))|\bget\s*\(True"
)
_ENDS_IN_SECONDS = re.compile(r"(?:^[^(]*\(|,\s*(?:timeout=)?)[1-9][\d.]*,?\s*\):?$")


def _may_be_short(statement: Statement) -> bool:
    """Return False if the text shows that a statement has no limit, or one of a second or more."""
    code = statement.code
    limits = _MAY_TAKE_A_LIMIT.findall(code)
    is_plainly_long = len(limits) == 1 and _ENDS_IN_SECONDS.search(code)
    return not is_plainly_long and bool(
        limits or "timeout" in code or statement.module.with_aliases(_WORDS) - _WORDS
    )


@rule(
    "RL206",
    "warning",
    on=cst.Call,
    screen=screens.calls_from(lambda module: module.with_aliases(_WORDS)).where(_may_be_short),
    default=False,
    yields_to=("RL102", "RL304", "RL501"),
)
def tight_deadline(call: Site[cst.Call]) -> Iterator[Fault]:
    """Checks for a timeout of a quarter of a second or less that is only meant to catch a hang.

    The rule covers `wait_for`, `timeout`, `fail_after`, an asserted `wait`, and the `timeout` of a
    queue, a future or a process.

    ## Why is this bad?
    A busy machine can stall for longer than this, and then a correct test fails. A long timeout
    costs nothing while the test passes.

    A short timeout is harmless if the work ends in the event loop's next turn. The source does not
    show whether it does, so this rule is off by default.

    ## Example
    ```python
    async def test_crane_stops(crane):
        await asyncio.wait_for(crane.halt(), timeout=0.1)
        assert crane.idle
    ```

    ## Use instead
    ```python
    async def test_crane_stops(crane):
        await asyncio.wait_for(crane.halt(), timeout=10)
        assert crane.idle
    ```

    ## What is not reported
    - A deadline that is meant to expire, as under `pytest.raises(TimeoutError)`, or whose error
      the test catches and survives.
    - A deadline that the test keeps, as in `with fail_after(0.1) as scope`, to move or inspect it.
    - A deadline inside a poll, or on a virtual clock.
    """
    name, statement = called_name(call), call.statement
    place = _RAISING.get(name) or (_RETURNING_FALSE.get(name) if _is_asserted(call) else None)
    limit = argument(call, *place) if place else None
    seconds = constant(limit)
    if limit is None or not isinstance(seconds, int | float):
        return
    if not 0 < seconds <= _LONGEST_TIGHT_DEADLINE or not in_test_flow(statement):
        return
    if in_poll(statement) or _expiry_is_tolerated(call):
        return
    if not clocks.has_fake_clock(call.scope):
        yield Fault(
            limit if name in _RETURNING_FALSE else call,
            f"a deadline of {seconds:g} s can fail a correct test on a busy machine",
            "allow several seconds, which cost nothing while the test passes",
        )


def _is_asserted(call: Site[cst.Call]) -> bool:
    claims = claims_among([call.statement]) if called_name(call) in _RETURNING_FALSE else ()
    return any(claim.subject == call and claim.relation is Relation.TRUE for claim in claims)


def _expiry_is_tolerated(call: Site[cst.Call]) -> bool:
    """Return True unless the test is known to fail when a deadline expires."""
    statement = call.statement
    return (
        _expects_an_error(statement)
        or _survives_an_error(statement)
        or _is_kept_or_handed_on(call)
        or _caller_expects_an_error(statement)
    )


def _expects_an_error(statement: Statement) -> bool:
    """Return True if `raises` stands around a statement, in it, or in its block."""
    inner = (context for step in statement.inside() for context in flow.with_items(step))
    return bool(expected_errors(statement)) or any(map(expected_by, (*calls_in(statement), *inner)))


def _survives_an_error(statement: Statement) -> bool:
    edges = (edge_to_handler(handler, statement) for handler in handlers_around(statement))
    return any(outcome_after(edge) is not Outcome.MUST_FAIL for edge in edges)


def _is_kept_or_handed_on(call: Site[cst.Call]) -> bool:
    """Return True for `with timeout(0.1) as scope`, and for a wait that another call runs."""
    if call.statement.keyword == "with" and call.statement.binds:
        return True
    return call.passed_to is not None and value_of(call).is_awaitable and not call.is_awaited


def _caller_expects_an_error(statement: Statement) -> bool:
    uses = [] if is_test(statement.scope) else references(statement.scope)
    return any(
        expects_an_error(use.statement) or any(map(expected_by, use.ancestors())) for use in uses
    )
