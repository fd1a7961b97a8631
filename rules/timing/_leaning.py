"""Whether assertions behind a retry still need the time that the sleep took."""

from typing import Any

import libcst as cst

from reactlint.api import (
    Claim,
    Relation,
    Site,
    Statement,
    Style,
    arguments,
    calls_in,
    checks_in,
    claims_among,
    flow,
    in_cleanup,
    last_name,
    receiver,
    sleeps_in,
    vocabulary,
)

from ._changes import awaits_a_change
from ._steps import is_stimulus, name_of, waits_by_itself


def others_lean_on(sleep: Statement, retried: list[Statement]) -> bool:
    """A later assertion awaits an effect that is not retried, and that no later step explains."""
    topics = [claim.topic for claim in claims_among(retried)]
    topics += filter(None, [receiver(it) for it in topics if _asks_if_done(it)])
    explained = frozenset[str]().union(*(line.binds for line in retried))

    def is_explained(claim: Claim) -> bool:
        return any(
            not side.variables.isdisjoint(explained) or any(map(side.contains, topics))
            for side in claim.sides
        )

    loop = flow.enclosing_loop(sleep)
    for line in flow.after(retried[-1]):
        if sleeps_in(line) or waits_by_itself(line) or in_cleanup(line):
            break
        if loop and not loop.contains(line):
            break  # It speaks of all the rounds.
        if line.defines:
            continue
        if _acts(line):
            explained |= line.reads | line.binds | _watchers_of(line.reads, sleep)
            explained |= _members_of(line.reads, retried)
        elif any(
            awaits_a_change(it, sleep) and not is_explained(it) for it in claims_among([line])
        ):
            return True
        elif line.mentions(explained) or any(map(Site.of(line).contains, topics)):
            explained |= line.binds
    return False


def _watchers_of(variables: frozenset[str], sleep: Statement) -> frozenset[str]:
    """`states` of an earlier `states = track(peer)`: what acts on `peer` acts on it."""
    calls = (it for line in flow.before(sleep) if line.binds for it in calls_in(line))
    return frozenset(
        call.stored_as
        for call in calls
        if any(not given.variables.isdisjoint(variables) for given in arguments(call))
    )


def _members_of(variables: frozenset[str], retried: list[Statement]) -> frozenset[str]:
    """`pot` of a retried `pot in kiln.pots`: what acts on `kiln` acts on it."""
    held = (it for it in claims_among(retried) if it.relation is Relation.IN)
    found = (it.subject.variables for it in held if not it.topic.variables.isdisjoint(variables))
    return frozenset[str]().union(*found)


def _acts(line: Statement) -> bool:
    """Also a request, a step that is expected to raise, and a helper that checks its own work."""
    is_a_request = bool(line.binds) and vocabulary.SENDING.end(name_of(line))
    return (
        is_stimulus(line)
        or is_a_request
        or any(
            it.style in (Style.RAISES, Style.FAIL)
            or (
                it.style is Style.HELPER
                and line.awaits
                and name_of(line) not in vocabulary.CHECKING
            )
            for it in checks_in(line)
        )
    )


def _asks_if_done(site: Site[Any]) -> bool:
    """All else about a task is settled by then."""
    return type(site.node) is cst.Call and last_name(site.node) == "done"
