"""Which statements after a sleep can be retried in its place."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import libcst as cst

from reactlint.api import (
    NOT_CONSTANT,
    Claim,
    Effect,
    Relation,
    Scope,
    Site,
    Sleep,
    Statement,
    Style,
    calls_in,
    changes,
    checks_in,
    claims_among,
    clocks,
    constant,
    edits,
    effects,
    expects_an_error,
    flow,
    is_deadline,
    is_test,
    last_name,
    set_up_of,
    sleeps_in,
    vocabulary,
)

_CALLED_ONCE = ("assert_called_once", "assert_awaited_once")
_DISPLAYS = (cst.List, cst.Tuple, cst.Set, cst.Dict, cst.ListComp, cst.SetComp, cst.DictComp)
_COLLECTIONS = ("dict", "list", "set", "sorted", "tuple")


class NoRetry(Exception):
    """The message says why a retry is not known to be a fair replacement for a sleep."""


def retried_after(sleep: Sleep, failing: Statement | None) -> list[Statement]:
    """Return the reads and assertions right after a sleep, up to the last that expects a change.

    `prove` observes a sleep's tests and timers, so for it neither is guessed from the source.
    `failing` is the statement that it saw fail without the sleep.
    """
    start = sleep.call.statement
    if not sleep.is_proven_needed and not is_test(set_up_of(start.scope).function):
        raise NoRetry("the sleep stands in a helper or a fixture")
    if expects_an_error(start):
        raise NoRetry("the code around the sleep expects an error")
    plain = list(takewhile(_is_a_read_or_an_assertion, _statements_below(start)))
    claims = [claim for claim in claims_among(plain) if _can_change(claim, start)]
    if not claims:
        raise NoRetry(_why_nothing_to_retry(start, plain))
    awaited = [
        claim
        for claim in claims
        if claim.subject.statement is failing or _waits_for_a_change(claim, start)
    ]
    if not awaited and sleep.is_proven_needed and _only_cleanup_follows(plain[-1]):
        awaited = claims  # The test fails without the sleep, and nothing else can be the cause.
    if not awaited:
        raise NoRetry("the assertions after the sleep expect no change")
    retried = plain[: plain.index(awaited[-1].subject.statement) + 1]
    if _leaks_between_attempts(retried):
        raise NoRetry("a variable would carry over from one attempt to the next")
    if _later_check_needs_the_sleep(start, retried):
        raise NoRetry("a later check that cannot be retried also depends on the sleep")
    if not sleep.is_proven_needed and _mentions_a_timer(start.scope):
        raise NoRetry("the test mentions a timer")
    return retried


def awaited_ahead(sleep: Statement, failing: Statement) -> list[Statement]:
    """Return the assertions to wait for in the sleep's place, while they stay where they are.

    `failing` is the one that fails without the sleep. Such a wait fits if a stop stands before
    that assertion, or if several statements go on to examine what has arrived.
    """
    if failing.scope is not sleep.scope or failing.index < sleep.index or expects_an_error(sleep):
        return []
    if not all(block.contains(sleep) for block in failing.ancestors()):
        return []
    between = [other for other in flow.after(sleep) if sleep.index < other.index < failing.index]
    steps = {action.effect for statement in between for action in effects.actions_in(statement)}
    plain = list(takewhile(_is_a_read_or_an_assertion, [failing, *_statements_below(failing)]))
    if not plain or not steps.isdisjoint((Effect.ACT, Effect.START, Effect.SLEEP)):
        return []
    awaited = [failing] + [
        statement
        for statement in _without_closer_looks(failing, plain[1:])
        if any(_waits_for_a_change(claim, sleep) for claim in claims_among([statement]))
    ]
    rebound = frozenset[str]().union(*(statement.binds for statement in (*between, *plain)))
    if any(rebound & statement.reads for statement in awaited):
        return []
    only_examines = not between and len(awaited) == 1 and len(plain) > 2
    return awaited if Effect.STOP in steps or only_examines else []


def _without_closer_looks(first: Statement, later: list[Statement]) -> Iterator[Statement]:
    """Yield the statements that do more than examine an item of what the first one checks."""
    whole = {name for name in first.reads if re.search(rf"\b{name}\b(?![.(\[])", first.code)}
    items: set[str] = set()
    for statement in later:
        uses_the_whole = any(re.search(rf"\b{name}\b(?!\[\d)", statement.code) for name in whole)
        if uses_the_whole or statement.reads.isdisjoint(whole | items):
            yield statement
        else:
            items |= statement.binds


def _why_nothing_to_retry(sleep: Statement, plain: list[Statement]) -> str:
    """Return what ends the run of reads and assertions after a sleep."""
    if any(claims_among(plain)):
        return "the assertions after the sleep check values that were fixed before it"
    following = [sleep, *plain][-1].next
    if following and not (following.keyword or following.binds or checks_in(following)):
        return f"the test's next step, at line {following.line}, comes before any assertion"
    if following:
        return f"line {following.line} follows, and is not known to be safe to repeat"
    return "no assertion follows the sleep in its block"


def needs_a_hold(retried: list[Statement]) -> bool:
    """Return True if an assertion is also true on the way to too many calls or items."""
    calls = (call for statement in retried for call in calls_in(statement))
    if any(last_name(call.node).removesuffix("_with") in _CALLED_ONCE for call in calls):
        return True
    return any(
        _is_a_count(side) or _is_a_collection(side)
        for claim in claims_among(retried)
        if claim.relation is Relation.EQUAL and not claim.says_nothing_is_there
        for side in claim.sides
    )


def _is_a_count(side: Site[Any]) -> bool:
    """Return True for `len(seen)`, `bell.call_count`, `kiln.pots`, or what the test increments."""
    source = flow.source_of(side).without_await.node
    name = last_name(source) if isinstance(source, cst.Attribute | cst.Call) else ""
    is_plural = name.endswith("s") and not name.endswith(("ss", "us"))
    if is_plural or name in ("len", "qsize", "sum") or name in vocabulary.COUNT:
        return True
    uses = (use for variable in side.variables for use in side.scope.mentioning(variable))
    updates = (use for use in uses if type(use.node) is cst.AugAssign)
    return any(Site(update.node.target, update).shape == side.shape for update in updates)


def _is_a_collection(side: Site[Any]) -> bool:
    node = flow.source_of(side).node
    return isinstance(node, _DISPLAYS) or (
        type(node) is cst.Call and last_name(node) in _COLLECTIONS
    )


def _statements_below(statement: Statement) -> Iterator[Statement]:
    while statement.next:
        statement = statement.next
        yield statement


def _is_a_read_or_an_assertion(statement: Statement) -> bool:
    """Return True for an assignment or a plain assertion that can run again and again."""
    if statement.keyword not in ("", "assert") or not edits.has_own_lines(statement):
        return False
    checks = checks_in(statement)
    if any(check.style is not Style.ASSERT for check in checks):
        return False
    # An assertion method that the model cannot read, such as `assertWarns`, may run anything.
    unread = (claim for claim in claims_among([statement]) if claim.relation is Relation.HOLDS)
    if any(last_name(claim.subject.node) != "assertIsInstance" for claim in unread):
        return False
    is_plain = statement.keyword == "assert" or checks or statement.binds
    return bool(is_plain) and effects.is_repeatable(statement)


def _can_change(claim: Claim, sleep: Statement) -> bool:
    """Return False for `assert True`, and for `assert result == 1` if `result` was set earlier."""
    variable = [side for side in claim.sides if not _is_a_constant(side)]
    if not variable:
        return False
    looks_inside = claim.relation in (Relation.IN, Relation.NOT_IN) or len(variable) > 1
    if looks_inside or (claim.other is None and claim.relation in (Relation.TRUE, Relation.FALSE)):
        return True
    return not _is_set_before(variable[0], sleep)


def _is_a_constant(side: Site[Any]) -> bool:
    return constant(side) is not NOT_CONSTANT and _is_written_once(side)


def _is_written_once(side: Site[Any]) -> bool:
    """Return True unless background code can assign to an expression."""
    uses = (use for name in side.variables for use in side.scope.mentioning(name))
    is_shared = any(use.keyword in ("nonlocal", "global") for use in uses)
    return not is_shared and not side.find(cst.Attribute) and not side.find(cst.Subscript)


def _is_set_before(side: Site[Any], sleep: Statement) -> bool:
    """Return True for a local variable that keeps the value which it had before the sleep."""
    if type(side.node) is not cst.Name or not _is_written_once(side):
        return False
    definitions = flow.definitions_reaching(side.path, side.statement)
    return bool(definitions) and all(definition.index < sleep.index for definition in definitions)


def _waits_for_a_change(claim: Claim, sleep: Statement) -> bool:
    if all(check.only_narrows_a_type for check in checks_in(claim.subject.statement)):
        return False
    if not changes.expects_a_change(claim, sleep):
        return False
    # A thing that has yet to come and go is absent too, so it must have been seen or stopped.
    earlier = list(flow.before(sleep))
    was_seen = any(seen.topic.shape == claim.topic.shape for seen in claims_among(earlier))
    return not claim.says_nothing_is_there or was_seen or any(map(effects.stops, earlier[:1]))


def _only_cleanup_follows(statement: Statement) -> bool:
    later = {action.effect for action in effects.actions_after(statement)}
    return later <= {Effect.STOP, Effect.WAIT, Effect.LOG}


def _leaks_between_attempts(retried: list[Statement]) -> bool:
    """Return True if a variable that an attempt assigns is seen by the next one or a callback."""
    for position, statement in enumerate(retried):
        for name in statement.binds:
            if any(name in earlier.reads for earlier in retried[: position + 1]):
                return True
            uses = statement.scope.mentioning(name)
            if any(use.scope is not statement.scope and name in use.reads for use in uses):
                return True
    return False


def _later_check_needs_the_sleep(sleep: Statement, retried: list[Statement]) -> bool:
    """Return True if a check that is not retried expects a change before the test's next step."""
    for action in effects.actions_after(retried[-1]):
        is_a_step = action.effect is Effect.ACT and action.site.is_dropped
        if is_a_step or action.effect in (Effect.START, Effect.STOP, Effect.WAIT, Effect.SLEEP):
            return False
        if any(changes.expects_a_change(claim, sleep) for claim in effects.claims_of(action)):
            return True
    return False


def _mentions_a_timer(function: Scope) -> bool:
    """Return True if a test or its set-up has a timer, which could do the work of broken code."""
    set_up = set_up_of(function)
    test = set_up.function
    nested = [
        statement for statement in test.mentioning("sleep") if statement.scope is not function
    ]
    if any(sleep.seconds != 0 for statement in nested for sleep in sleeps_in(statement)):
        return True
    calls = (call for statement in function.statements for call in calls_in(statement))
    if _names_a_timer(test.name) or any(map(clocks.reads_the_clock, calls)):
        return True
    scopes = dict.fromkeys([function, test, *set_up.before])
    return any(_sets_a_timer(statement) for scope in scopes for statement in scope.statements)


def _sets_a_timer(statement: Statement) -> bool:
    """Return True if a statement names a timer. The deadline of a wait is not one."""
    names = [name.text for name in flow.non_local_names_in(statement) if _names_a_timer(name.text)]
    if not names:
        return False
    only_waits = effects.waits(statement) or any(map(is_deadline, flow.with_items(statement)))
    return not only_waits or any(name not in vocabulary.DEADLINE for name in names)


def _names_a_timer(name: str) -> bool:
    return name in vocabulary.PACING or name in vocabulary.EXPIRY
