"""Whether an assertion after a sleep awaits a change, or says that nothing has changed."""

from typing import Any

import libcst as cst

from reactlint.api import (
    Claim,
    Relation,
    Site,
    Statement,
    arguments,
    binders_of,
    calls_in,
    checks_in,
    claims_among,
    constant,
    flow,
    last_name,
    value_of,
    vocabulary,
)


def awaits_a_change(claim: Claim, earlier: list[Statement]) -> bool:
    """Whether a claim after a sleep would have failed before it."""
    topic, relation = claim.topic, claim.relation
    previous = next((it for it in claims_among(earlier) if it.topic.shape == topic.shape), None)
    if previous and previous.shape == claim.shape and not _was_redone(claim, previous, earlier):
        return False
    if was_just_waited_for(claim, earlier) or _outlives_a_removal(claim, earlier):
        return False
    if relation in (Relation.EQUAL, Relation.AT_MOST) and _compares_with_snapshot(claim, earlier):
        return False
    name = last_name(claim.subject.without_await.node)
    if not claim.says_nothing_is_there:
        if relation is Relation.TRUE and name in ("empty", "is_empty"):
            return False
        if relation is Relation.TRUE and name in vocabulary.LIVENESS:
            return bool(earlier) and starts_something(earlier[0])
        return relation.direction <= 0 and not _is_set_by_the_test(claim)
    if previous:
        return not previous.says_nothing_is_there
    if vocabulary.HAS_HAPPENED.end(last_name(topic.node)):
        return False
    if name in vocabulary.LIVENESS:
        return any(
            last_name(it.node) in vocabulary.TIDYING
            for line in earlier[:3]
            for it in calls_in(line)
        )
    return _was_put_there(claim, earlier)


def poll_just_before(earlier: list[Statement]) -> Statement | None:
    """A wait on a condition, with nothing but assertions between it and the sleep."""
    for line in earlier[:8]:
        loop = flow.enclosing_loop(line)
        if loop and loop.keyword == "while":
            return loop
        names = [last_name(call.node) for call in calls_in(line)]
        takes_a_condition = any(not it.node.params.params for it in Site.of(line).find(cst.Lambda))
        if takes_a_condition or any(
            it in vocabulary.POLLING or it.startswith("wait_for_") for it in names
        ):
            return line
        if not checks_in(line):
            break
    return None


def was_just_waited_for(claim: Claim, earlier: list[Statement]) -> bool:
    """After a poll has seen a state arrive, a sleep shows that it stays."""
    poll = poll_just_before(earlier)
    expected = [claim.other] if claim.other and type(claim.other.node) is cst.SimpleString else []
    return poll is not None and any(map(Site.of(poll).contains, (claim.topic, *expected)))


def _outlives_a_removal(claim: Claim, earlier: list[Statement]) -> bool:
    """`del actor`, the sleep, then `assert worker.actors`."""
    if (
        not earlier
        or earlier[0].keyword != "del"
        or last_name(claim.topic.node) in vocabulary.HAS_ENDED
    ):
        return False
    is_count = last_name(claim.subject.node) == "len"
    has_a_value = claim.relation is Relation.EQUAL and not (claim.says_nothing_is_there or is_count)
    return has_a_value or claim.relation in (Relation.TRUE, Relation.SOME, Relation.IN)


def _is_set_by_the_test(claim: Claim) -> bool:
    """`state = "idle"`, the sleep, then `assert state == "idle"`."""
    line = claim.subject.statement
    binders = [it for it in binders_of(line.scope, claim.subject.path) if it.index < line.index]
    given = [Site(it.node.value, it) for it in binders if type(it.node) is cst.Assign]
    if claim.relation is Relation.TRUE:
        return any(constant(value) is True for value in given)
    other = claim.other if claim.relation is Relation.EQUAL else None
    return other is not None and any(value.shape == other.shape for value in given)


def _was_redone(claim: Claim, previous: Claim, earlier: list[Statement]) -> bool:
    """The same words speak of something new once a mock is reset or a container is cleared."""
    since = earlier[: earlier.index(previous.subject.statement)]
    calls = (
        it for line in since if line.mentions(claim.subject.variables) for it in calls_in(line)
    )
    return any(last_name(call.node) in ("reset_mock", "clear") for call in calls)


def _compares_with_snapshot(claim: Claim, earlier: list[Statement]) -> bool:
    """`before = len(seen)`, the sleep, then `assert len(seen) == before`."""
    for now, then in ((claim.subject, claim.other), (claim.other, claim.subject)):
        if now and then and type(then.node) is cst.Name:
            taken = next((it for it in earlier if then.path in it.binds), None)
            if taken and type(taken.node) is cst.Assign:
                snapshot = Site(taken.node.value, taken)
                if snapshot.contains(claim.topic) or snapshot.contains(_source_of(now)):
                    return True
    return False


def _source_of(site: Site[Any]) -> Site[Any]:
    """What a local variable was assigned."""
    made = value_of(site).site if type(site.node) is cst.Name else None
    return made if made and made.scope is site.scope else site


def _was_put_there(claim: Claim, earlier: list[Statement]) -> bool:
    """`"a" not in room.pegs` after `room.leave("a")`; `cache.get("k") is None` after a write."""
    subject = claim.subject.without_await
    if claim.relation is Relation.NOT_IN:
        keys, owners = [subject], claim.topic.variables - subject.variables
    else:
        read = _source_of(subject)
        keys, owners = list(read.find(cst.SimpleString)), read.variables
    steps = (line for line in earlier if line.mentions(owners) and not checks_in(line))
    given = (it for line in steps for call in calls_in(line) for it in arguments(call))
    return any(it.contains(key) for it in given for key in keys)


def starts_something(statement: Statement) -> bool:
    names = (last_name(call.node) for call in calls_in(statement))
    return any(name in vocabulary.STARTING and name != "create_task_group" for name in names)
