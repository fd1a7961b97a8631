"""`move_on_after` and `move_on_at`: whether expiry skips a check, or is the way out."""

import libcst as cst

from reactlint.api import (
    Check,
    Site,
    Statement,
    Style,
    argument,
    calls_in,
    checks_among,
    confirms_something,
    constant,
    flow,
    in_poll,
    last_name,
    sleeps_in,
    vocabulary,
)

from ._sequel import sequel

_TELLS_OF_EXPIRY = ("cancel", "cancel_called", "cancelled_caught")


def skipped_check(scope: Site[cst.Call]) -> Check | None:
    """The first check that an unexpected timeout would skip, unless the test would notice."""
    block = scope.statement
    body, later = list(block.inside()), sequel(block)
    if _is_meant_to_expire(scope, body) or in_poll(block) or _is_examined(scope):
        return None
    if confirms_something(later) or any(line.keyword == "raise" for line in later):
        return None
    wait = next((line for line in body if line.awaits), None)
    checks = checks_among(line for line in body if wait and line.index >= wait.index)
    return next(filter(_needs_the_wait_to_end, checks), None)


def _needs_the_wait_to_end(check: Check) -> bool:
    """Not a tripwire, a claim that nothing came, or what a set-up helper asserts on the way."""
    if check.style is Style.HELPER:
        return last_name(check.site.node) in vocabulary.CHECKING
    is_a_claim = check.style is not Style.FAIL and not check.only_narrows_a_type
    return is_a_claim and confirms_something([check.statement])


def _is_examined(scope: Site[cst.Call]) -> bool:
    uses = flow.uses_of(scope.stored_as, scope.scope) if scope.stored_as else ()
    return any(it.parent and last_name(it.parent.node) in _TELLS_OF_EXPIRY for it in uses)


def _is_meant_to_expire(scope: Site[cst.Call], body: list[Statement]) -> bool:
    """The block cannot be seen to end by itself."""
    limit = constant(argument(scope, 0, "delay", "seconds"))
    lengths = [sleep.seconds or 0 for line in body for sleep in sleeps_in(line)]
    if isinstance(limit, int | float) and any(length >= limit for length in lengths):
        return True
    sleeps_for_ever = (last_name(it.node) == "sleep_forever" for x in body for it in calls_in(x))
    return any(sleeps_for_ever) or any(map(_goes_on_for_ever, body))


def _goes_on_for_ever(loop: Statement) -> bool:
    if loop.keyword not in flow.LOOPS:
        return False
    is_open = loop.is_async or (loop.keyword == "while" and Site(loop.node.test, loop).is_literal)
    return is_open and not any(line.keyword in ("break", "return") for line in loop.inside())
