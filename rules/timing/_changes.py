"""Whether a claim after a sleep awaits a change, or held before the sleep already."""

from itertools import chain, islice, takewhile
from typing import Any

import libcst as cst

from reactlint.api import (
    Claim,
    Kind,
    Relation,
    Site,
    Statement,
    arguments,
    binders_of,
    calls_in,
    checks_in,
    claims_among,
    claims_in,
    clocks,
    constant,
    flow,
    is_instance,
    last_name,
    poll_at,
    receiver,
    value_of,
    vocabulary,
)

from ._steps import starts_something

_THREADS = ("threading.Thread", "multiprocessing.Process")
_STREAM_STATES = ("reading", "writing", "is_reading", "is_writing")


def awaits_a_change(claim: Claim, sleep: Statement) -> bool:
    """Whether it would have failed had the sleep been left out and the work been slow."""
    if _held_already(claim, sleep) or is_about_time(claim) or _is_a_denial(claim):
        return False
    if _is_a_command(claim.subject.without_await) or _has_yet_to_begin(claim):
        return False
    if claim.says_nothing_is_there:
        return _was_there(claim, sleep)
    subject = claim.subject.without_await
    if claim.relation is Relation.TRUE and last_name(subject.node) in ("empty", "is_empty"):
        return False
    if claim.relation is Relation.TRUE and _asks_if_it_goes_on(subject):
        # A thread lives from `start()`; another thing that was just started may be on its way.
        owner = receiver(subject) if type(subject.node) is cst.Call else None
        is_thread = last_name(subject.node) == "is_alive" or (
            owner and is_instance(value_of(owner), *_THREADS)
        )
        return not is_thread and sleep.previous is not None and starts_something(sleep.previous)
    is_flipped = claim.subject.is_literal
    return claim.relation.direction * (-1 if is_flipped else 1) <= 0


def _asks_if_it_goes_on(subject: Site[Any]) -> bool:
    name = last_name(subject.node)
    is_a_streams = type(subject.node) is cst.Call and name in _STREAM_STATES
    return is_a_streams or name in vocabulary.LIVENESS


def _is_a_command(subject: Site[Any]) -> bool:
    """`assert job.cancel()` says that a step was accepted, and observes nothing."""
    return type(subject.node) is cst.Call and vocabulary.TIDYING.end(last_name(subject.node))


def _has_yet_to_begin(claim: Claim) -> bool:
    """`job.status == "PENDING"`: the state that it was made in."""
    if claim.relation is not Relation.EQUAL:
        return False
    names = [last_name(side.node) or str(constant(side)) for side in claim.sides]
    return any(map(vocabulary.STATE.end, names)) and any(map(vocabulary.NOT_BEGUN.end, names))


def _is_a_denial(claim: Claim) -> bool:
    """`all(not it.done() for it in tasks)`, `should_not_show("x")` or `check_count("x", 0)`."""
    match claim.subject.node:
        case cst.Call(cst.Name("all"), [cst.Arg(cst.GeneratorExp(each) | cst.ListComp(each))]):
            parts = claims_in(claim.subject.at(each))
            return claim.relation is Relation.TRUE and all(it.says_nothing_is_there for it in parts)
    if claim.relation is Relation.TRUE and type(claim.subject.node) is cst.Attribute:
        return vocabulary.words_of(last_name(claim.subject.node))[:2] == ("assert", "not")
    is_opaque = claim.relation is Relation.HOLDS and type(claim.subject.node) is cst.Call
    if not is_opaque:
        return False
    name, last = last_name(claim.subject.node), arguments(claim.subject)[-1:]
    counts_none = name in vocabulary.COUNT and any(constant(it) == 0 for it in last)
    return counts_none or name in vocabulary.DENIAL


def is_about_time(claim: Claim) -> bool:
    """An order of timestamps, or a bound on an age: more time only makes it truer."""
    is_inexact = claim.relation.direction or claim.relation in (Relation.UNEQUAL, Relation.ABOUT)
    return bool(is_inexact) and any(speaks_of(side, vocabulary.TIMESTAMP) for side in claim.sides)


def speaks_of(site: Site[Any], words: vocabulary.Words) -> bool:
    """By a name or a key."""
    indexes = (it.at(it.node.value) for it in site.find(cst.Index))
    keys = (constant(it) for it in indexes if type(it.node) is cst.SimpleString)
    names = (it.node.value for it in site.find(cst.Name))
    return any(it in words for it in chain(names, keys))


def _held_already(claim: Claim, sleep: Statement) -> bool:
    return (
        _was_asserted(claim, sleep)
        or was_waited_for(claim, sleep)
        or _was_assigned(claim)
        or _is_fixed(claim, sleep)
        or _compares_with_a_snapshot(claim, sleep)
        or _outlives_a_removal(claim, sleep)
    )


def _last_claim_about(claim: Claim, sleep: Statement) -> Claim | None:
    """Since the variables in it came to stand for what they do now."""
    topic = source_of(claim.topic)
    lines = takewhile(lambda line: line.binds.isdisjoint(topic.variables), flow.before(sleep))
    return next(
        (it for it in claims_among(lines) if source_of(it.topic).shape == topic.shape), None
    )


def _was_asserted(claim: Claim, sleep: Statement) -> bool:
    """The same words speak of something new once a mock is reset or a container is cleared."""
    previous = _last_claim_about(claim, sleep)
    if previous is None or previous.shape != claim.shape:
        return False
    since = takewhile(lambda line: line is not previous.subject.statement, flow.before(sleep))
    calls = (
        it for line in since if line.mentions(claim.subject.variables) for it in calls_in(line)
    )
    return not any(last_name(call.node) in ("reset_mock", "clear") for call in calls)


def was_waited_for(claim: Claim, sleep: Statement) -> bool:
    """After a wait has seen a state arrive, a sleep shows that it stays."""
    is_first = claim.subject.is_literal or claim.topic == claim.other
    expected = claim.subject if is_first or claim.other is None else claim.other
    has_acted = False
    for line in islice(flow.before(sleep), 12):
        if parts := [Site.of(it) for it in _wait_at(line)]:
            is_its_subject = any(it.statement.mentions(claim.topic.variables) for it in parts)
            is_its_text = isinstance(constant(expected), str)
            if (
                claim.other
                and (is_its_subject or is_its_text)
                and any(it.contains(expected) for it in parts)
            ):
                return True
            return not has_acted and any(it.contains(claim.topic) for it in parts)
        has_acted = has_acted or not checks_in(line)
    return False


def _wait_at(line: Statement) -> list[Statement]:
    """The statements of the poll that it is part of; or itself, if it waits for a condition."""
    block = next((it.opener for it in line.ancestors() if poll_at(it.opener)), None)
    if block:
        return [block, *block.inside()]
    names = [last_name(call.node) for call in calls_in(line)]
    return (
        [line] if any(it in vocabulary.POLLING or it in vocabulary.WAITING for it in names) else []
    )


def _is_fixed(claim: Claim, sleep: Statement) -> bool:
    """It speaks only of times that were read before the sleep."""
    values = [value_of(name) for side in claim.sides for name in side.find(cst.Name)]
    made = [
        it.site
        for it in values
        if it.kind is Kind.PLAIN and it.site and it.site.scope is sleep.scope
    ]
    is_taken = (it.statement.index < sleep.index and clocks.reads_the_clock(it) for it in made)
    return bool(made) and len(made) == len(values) and all(is_taken)


def _was_assigned(claim: Claim) -> bool:
    """`state = "idle"`, the sleep, then `assert state == "idle"`."""
    line = claim.subject.statement
    binders = [it for it in binders_of(line.scope, claim.subject.path) if it.index < line.index]
    if type(claim.subject.node) is cst.Subscript:
        binders = [it for it in flow.before(line) if _sets(it, claim.subject)][:1]
    given = [Site(it.node.value, it) for it in binders[-1:] if type(it.node) is cst.Assign]
    if claim.relation is Relation.TRUE:
        return any(constant(value) is True for value in given)
    other = claim.other if claim.relation is Relation.EQUAL else None
    return other is not None and any(value.shape == other.shape for value in given)


def _sets(line: Statement, item: Site[Any]) -> bool:
    targets = line.tree.targets if line.binds and not line.defines else ()
    return any(Site(it, line).shape == item.shape for it in targets)


def _compares_with_a_snapshot(claim: Claim, sleep: Statement) -> bool:
    """`before = len(seen)`, the sleep, then `assert len(seen) == before`."""
    if claim.other is None or claim.relation not in (Relation.EQUAL, Relation.AT_MOST):
        return False
    for now, then in ((claim.subject, claim.other), (claim.other, claim.subject)):
        taken = source_of(then)
        is_earlier = taken != then and taken.statement.index < sleep.index
        if is_earlier and any(
            taken.contains(source_of(it)) for it in (now, claim.topic) if it != then
        ):
            return True
    return False


def source_of(site: Site[Any]) -> Site[Any]:
    """The expression from which a local variable was last taken; otherwise the site itself."""
    use = site.statement
    binders = binders_of(site.scope, site.path) if type(site.node) is cst.Name else []
    match (
        last := next((it for it in reversed(binders) if it.index < use.index), None)
    ) and last.node:
        case cst.Assign([cst.AssignTarget(cst.Name())], value) | cst.With(
            [cst.WithItem(value)]
        ) if last:
            source: Site[Any] = Site(value, last)
            return site if source.is_literal else source.without_await
    return site


def _outlives_a_removal(claim: Claim, sleep: Statement) -> bool:
    """`del actor`, the sleep, then `assert worker.actors`."""
    if not sleep.previous or sleep.previous.keyword != "del" or claim.says_nothing_is_there:
        return False
    if (
        last_name(claim.topic.node) in vocabulary.HAS_HAPPENED
        or last_name(claim.subject.node) == "len"
    ):
        return False
    return claim.relation in (Relation.TRUE, Relation.SOME, Relation.IN, Relation.EQUAL)


def _was_there(claim: Claim, sleep: Statement) -> bool:
    """For a claim of absence: whether the thing was present, so that it has to go away."""
    if previous := _last_claim_about(claim, sleep):
        return not previous.says_nothing_is_there
    subject = claim.subject.without_await
    if vocabulary.HAS_HAPPENED.end(last_name(claim.topic.node)) or subject.method_call:
        return False
    if last_name(subject.node) in vocabulary.LIVENESS:
        steps = (it for line in islice(flow.before(sleep), 3) for it in calls_in(line))
        return any(last_name(step.node) in vocabulary.TIDYING for step in steps)
    # `"a" not in room.pegs` after `room.leave("a")`; `cache.get("k") is None` after a write.
    if claim.relation is Relation.NOT_IN:
        keys, owners = [subject], claim.topic.variables - subject.variables
    else:
        read = source_of(subject)
        keys, owners = list(read.find(cst.SimpleString)), read.variables
    acts = (line for line in flow.before(sleep) if line.mentions(owners) and not checks_in(line))
    given = (it for line in acts for call in calls_in(line) for it in arguments(call))
    return any(it.contains(key) for it in given for key in keys)
