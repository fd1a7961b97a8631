import re
from collections.abc import Iterator

import libcst as cst

from reactlint.api import (
    Fault,
    Relation,
    Site,
    Statement,
    Style,
    argument,
    called_name,
    calls_in,
    checks_among,
    claims_among,
    clocks,
    constant,
    expected_by,
    expected_errors,
    expects_an_error,
    flow,
    handlers_around,
    in_poll,
    in_test_flow,
    is_test,
    last_name,
    receiver,
    references,
    rule,
    screens,
    value_of,
)

_TIGHT = 0.25
# Where each guard takes its limit.
_GUARDS = {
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
_GIVE_FALSE = {
    "threading.Event.wait": (0, "timeout"),
    "threading.Condition.wait": (0, "timeout"),
    "threading.Condition.wait_for": (1, "timeout"),
    "threading.Lock.acquire": (1, "timeout"),
}
_SETTLES = ("set", "set_result", "put", "put_nowait", "done", "join", "cancel", "is_set")
_WORDS = frozenset(name.rpartition(".")[2] for name in (*_GUARDS, *_GIVE_FALSE))
_MAY_TAKE_A_LIMIT = re.compile(
    r"\b(?:wait_for|timeout|fail_after|wait|result|acquire|communicate)\s*\((?!\))|\bget\s*\(True"
)
_ENDS_IN_SECONDS = re.compile(r"(?:^[^(]*\(|,\s*(?:timeout=)?)[1-9][\d.]*,?\s*\):?$")


def _may_be_short(line: Statement) -> bool:
    code = line.code
    limits = _MAY_TAKE_A_LIMIT.findall(code)
    is_plainly_long = len(limits) == 1 and _ENDS_IN_SECONDS.search(code)
    return not is_plainly_long and bool(
        limits or "timeout" in code or line.module.with_aliases(_WORDS) - _WORDS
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
    """A hang guard of a quarter of a second or less.

    A deadline is there to end a test that is broken, and costs nothing while the test is right. A
    busy machine stalls for longer than this one, and then fails a right test. It covers `wait_for`,
    `timeout`, `fail_after`, an asserted `wait`, and the `timeout` of a queue, a future or a
    process. Source cannot tell real I/O from work that ends in the loop's next turn, where the
    limit is harmless, so this rule is off by default.

    ## Flagged
    ```python
    async def test_crane_stops(crane):
        await asyncio.wait_for(crane.halt(), timeout=0.1)
        assert crane.idle
    ```

    ## Instead
    ```python
    async def test_crane_stops(crane):
        await asyncio.wait_for(crane.halt(), timeout=10)
        assert crane.idle
    ```

    ## Left alone
    Expiry that is expected or caught, a limit inside a poll, virtual clocks, and work that is
    visibly done already.
    """
    name, line = called_name(call), call.statement
    place = _GUARDS.get(name) or (_GIVE_FALSE.get(name) if _must_be_true(call) else None)
    limit = argument(call, *place) if place else None
    seconds = constant(limit)
    if limit is None or not isinstance(seconds, int | float) or not 0 < seconds <= _TIGHT:
        return
    if not in_test_flow(line) or in_poll(line) or _may_expire(call) or _is_done_already(call):
        return
    if not clocks.has_fake_clock(call.scope):
        yield Fault(
            call if name not in _GIVE_FALSE else limit,
            f"a deadline of {seconds:g} s fails a right test on a busy machine",
            "allow several seconds: a test that passes does not wait for them",
        )


def _must_be_true(call: Site[cst.Call]) -> bool:
    claims = claims_among([call.statement]) if called_name(call) in _GIVE_FALSE else ()
    return any(it.subject == call and it.relation is Relation.TRUE for it in claims)


def _may_expire(call: Site[cst.Call]) -> bool:
    """Here, or where its helper is called; or it is not waited for here at all."""
    line = call.statement
    if _is_under_a_tolerant_block(line) or any(expected_by(it) for it in calls_in(line)):
        return True
    if line.keyword == "with" and line.binds:
        return True  # The test moves the deadline, or asks what became of it.
    if call.passed_to and value_of(call).is_awaitable and not call.is_awaited:
        return True
    if any(expected_by(it) for inner in line.inside() for it in flow.with_items(inner)):
        return True
    callers = [] if is_test(call.scope) else references(call.scope)
    return any(
        expects_an_error(it.statement) or any(map(expected_by, it.ancestors())) for it in callers
    )


def _is_under_a_tolerant_block(line: Statement) -> bool:
    """A handler that only fails the test in its own words tolerates nothing."""
    handlers = list(handlers_around(line))
    verdicts = [next(checks_among(it.actions), None) for it in handlers]
    all_fail = bool(verdicts) and all(it and it.style is Style.FAIL for it in verdicts)
    is_expected = bool(expected_errors(line))
    return is_expected or (bool(handlers) and not all_fail)


def _is_done_already(call: Site[cst.Call]) -> bool:
    """The test itself has set, filled or seen the end of what it waits for."""
    awaited = argument(call, 0) if last_name(call.node) == "wait_for" else receiver(call)
    names = awaited.variables if awaited else frozenset()
    steps = (
        it for line in flow.before(call.statement) if line.mentions(names) for it in calls_in(line)
    )
    owners = (receiver(it) for it in steps if last_name(it.node) in _SETTLES)
    return any(owner and owner.path in names for owner in owners)
