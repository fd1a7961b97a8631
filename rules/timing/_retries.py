"""Which statements after a sleep can be retried in its place, if any."""

from collections.abc import Callable
from itertools import takewhile
from typing import Any

import libcst as cst

from reactlint.api import (
    Claim,
    Site,
    Sleep,
    Statement,
    Style,
    arguments,
    calls_in,
    checks_in,
    claims_among,
    clocks,
    confirms_something,
    constant,
    flow,
    in_cleanup,
    last_name,
    receiver,
    set_up_of,
    sleeps_in,
    vocabulary,
)

from ._changes import awaits_a_change, speaks_of
from ._purity import is_repeatable
from ._steps import is_stimulus, name_of, waits_by_itself


def retried_after(sleep: Sleep, can_move: Callable[[Statement], bool]) -> list[Statement]:
    """The reads and assertions that follow it; none if a retry could change the verdict."""
    start = sleep.call.statement
    siblings = takewhile(lambda line: line.parent is start.parent, flow.after(start))
    run = list(takewhile(lambda line: _can_be_retried(line) and can_move(line), siblings))
    awaiting = [line for line in run if _awaits_a_change(line, start)]
    if not awaiting and sleep.is_proven_needed:
        awaiting = list(filter(_is_an_assertion, run))
    if not awaiting:
        return []
    last = [it for it in run if it in awaiting or confirms_something([it])][-1]
    retried = run[: run.index(last) + 1]
    if _feeds_on_itself(retried) or _is_timed(sleep) or _others_lean_on(start, retried):
        return []
    return [] if _was_said_before(start, awaiting) and not sleep.is_proven_needed else retried


def _is_an_assertion(line: Statement) -> bool:
    checks = checks_in(line) if line.keyword == "assert" or flow.step_of(line) else []
    is_plain = all(
        it.style in (Style.ASSERT, Style.HELPER) and it.raises_assertion_error for it in checks
    )
    return is_plain and (bool(checks) or line.keyword == "assert")


def _can_be_retried(line: Statement) -> bool:
    is_a_read = not line.keyword and type(line.node) in (cst.Assign, cst.AnnAssign)
    return (is_a_read or _is_an_assertion(line)) and is_repeatable(line)


def _awaits_a_change(line: Statement, sleep: Statement) -> bool:
    if all(check.only_narrows_a_type for check in checks_in(line)):
        return False
    return any(
        awaits_a_change(claim, sleep) and (not claim.says_nothing_is_there or _goes(claim, sleep))
        for claim in claims_among([line])
    )


def _goes(absence: Claim, sleep: Statement) -> bool:
    """A thing that is yet to come and go is absent too, so it must be on its way out already."""
    earlier = list(flow.before(sleep))
    is_stopped = any(name_of(line) in vocabulary.TIDYING for line in earlier[:1])
    return is_stopped or any(it.topic.shape == absence.topic.shape for it in claims_among(earlier))


def _was_said_before(sleep: Statement, awaiting: list[Statement]) -> bool:
    """They may still hold from then, before the work has even begun."""
    said = {claim.shape for claim in claims_among(flow.before(sleep))}
    return all(claim.shape in said for claim in claims_among(awaiting))


def _feeds_on_itself(retried: list[Statement]) -> bool:
    """A second attempt would read what the first one bound."""
    return any(
        not line.reads.isdisjoint(later.binds)
        for index, line in enumerate(retried)
        for later in retried[index:]
    )


def _is_timed(sleep: Sleep) -> bool:
    """The test sets a timer or reads the clock, so when a thing happens is part of the verdict."""
    start, function = sleep.call.statement, sleep.call.scope
    if any(clocks.reads_the_clock(it) for line in function.statements for it in calls_in(line)):
        return True
    steps = list(filter(_may_set_a_timer, flow.before(start)))
    given = (constant(it) for line in steps for call in calls_in(line) for it in arguments(call))
    if any(isinstance(it, float) and 0 < it < (sleep.seconds or 0) for it in given):
        return True
    set_up = (line for it in set_up_of(function).before for line in it.statements)
    steps += filter(_may_set_a_timer, set_up)
    return any(
        function.name in words or any(speaks_of(Site.of(it), words) for it in (start, *steps))
        for words in (vocabulary.PACING, vocabulary.EXPIRY)
    )


def _may_set_a_timer(line: Statement) -> bool:
    return not (line.defines or waits_by_itself(line) or sleeps_in(line) or checks_in(line))


def _others_lean_on(sleep: Statement, retried: list[Statement]) -> bool:
    """A later assertion awaits an effect that is not retried, and that no later step explains."""
    topics = [claim.topic for claim in claims_among(retried)]
    topics += filter(None, [receiver(it) for it in topics if _asks_if_done(it)])
    explained = frozenset[str]().union(*(line.binds for line in retried))

    def is_explained(claim: Claim) -> bool:
        return any(
            not side.variables.isdisjoint(explained) or any(map(side.contains, topics))
            for side in claim.sides
        )

    for line in flow.after(retried[-1]):
        if sleeps_in(line) or waits_by_itself(line) or in_cleanup(line):
            break
        if line.defines:
            continue
        if _acts(line):
            explained |= line.reads | line.binds
        elif any(
            awaits_a_change(it, sleep) and not is_explained(it) for it in claims_among([line])
        ):
            return True
        elif line.mentions(explained) or any(map(Site.of(line).contains, topics)):
            explained |= line.binds
    return False


def _acts(line: Statement) -> bool:
    """Also a step that is expected to raise, and a helper that checks its own work."""
    return is_stimulus(line) or any(
        it.style in (Style.RAISES, Style.FAIL)
        or (it.style is Style.HELPER and line.awaits and name_of(line) not in vocabulary.CHECKING)
        for it in checks_in(line)
    )


def _asks_if_done(site: Site[Any]) -> bool:
    """All else about a task is settled by then."""
    return type(site.node) is cst.Call and last_name(site.node) == "done"
