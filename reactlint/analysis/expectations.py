"""Whether an assertion after a sleep awaits a change, or says that nothing has changed."""

import re
from typing import Any

import libcst as cst

from reactlint.analysis import flow
from reactlint.analysis.assertions import checks_in
from reactlint.analysis.claims import Claim, claims_among
from reactlint.analysis.roles import is_tidying
from reactlint.inference.infer import value_of
from reactlint.inference.naming import name_parts
from reactlint.syntax.site import Site, calls_in, last_name, without_await
from reactlint.syntax.tree import Statement

_STARTING_WORDS = frozenset(
    """start spawn launch popen submit serve listen subscribe psubscribe task ensure soon thread
    process connect schedule later callback background subprocess""".split()
)
_LIVENESS = re.compile(
    r"(?i)alive|running|(?<!dis)connected|(?<!in)active|is_open|pending|locked|reading|writing|waiting"
)
_SAYS_IT_ENDED = re.compile(r"(?i)clos|done|cancel|stop|call|final|collect|is_set")
_EVENT_HAPPENED = re.compile(
    r"(done|is_set|called|cancelled|closed|call_count|await_count)(\(\))?$"
)


def awaits_a_change(claim: Claim, earlier: list[Statement]) -> bool:
    """Whether a claim after a sleep would have failed before it."""
    topic = claim.topic
    previous = next((it for it in claims_among(earlier) if it.topic == topic), None)
    if previous and previous.text == claim.text and not _was_redone(claim, previous, earlier):
        return False
    if (
        was_just_waited_for(claim, earlier)
        or _outlives_a_removal(claim, earlier)
        or _is_set_by_the_test(claim)
    ):
        return False
    if claim.relation in ("==", "<=") and _compares_with_snapshot(claim, earlier):
        return False
    is_about_liveness = bool(_LIVENESS.search(last_name(without_await(claim.subject).node)))
    if not claim.says_nothing_is_there:
        if claim.relation == "true" and last_name(claim.subject.node) in ("empty", "is_empty"):
            return False
        if is_about_liveness and claim.relation == "true":
            return starts_something(earlier[0]) if earlier else False
        return claim.relation not in ("<", "<=") and not _holds_from_the_start(claim, earlier)
    if previous:
        return not previous.says_nothing_is_there
    if _EVENT_HAPPENED.search(topic):
        return False
    if is_about_liveness:
        return any(is_tidying(last_name(it.node)) for line in earlier[:3] for it in calls_in(line))
    return _was_put_there(claim, earlier)


def poll_just_before(earlier: list[Statement]) -> Statement | None:
    """A wait on a condition, with nothing but assertions between it and the sleep."""
    for line in earlier[:8]:
        loop = flow.enclosing_loop(line)
        if loop and loop.keyword == "while":
            return loop
        if re.search(r"(wait_for_|wait_until|poll|lambda:)", line.code):
            return line
        if not checks_in(line):
            break
    return None


def was_just_waited_for(claim: Claim, earlier: list[Statement]) -> bool:
    """After a poll has seen a state arrive, a sleep shows that it stays."""
    poll = poll_just_before(earlier)
    if poll is None:
        return False
    expected = (
        claim.other.text if claim.other and type(claim.other.node) is cst.SimpleString else None
    )
    return claim.topic in poll.text or (expected is not None and expected in poll.text)


def _outlives_a_removal(claim: Claim, earlier: list[Statement]) -> bool:
    """`del actor`, the sleep, then `assert worker.actors`."""
    if not earlier or earlier[0].keyword != "del" or _SAYS_IT_ENDED.search(claim.topic):
        return False
    is_count = claim.subject.text.startswith("len(")
    has_a_value = claim.relation == "==" and not (claim.says_nothing_is_there or is_count)
    return has_a_value or claim.relation in ("true", "some", "in")


def _is_set_by_the_test(claim: Claim) -> bool:
    """`done = True` after the sleep shows only that the sleep was not cut short."""
    assignment = f"{claim.subject.text} = True"
    earlier = flow.before(claim.subject.statement) if claim.relation == "true" else ()
    return any(line.code == assignment for line in earlier)


def _was_redone(claim: Claim, previous: Claim, earlier: list[Statement]) -> bool:
    """The same words speak of something new once a mock is reset or a container is cleared."""
    since = earlier[: earlier.index(previous.subject.statement)]
    names = flow.variables(claim.subject.text)
    return any(
        flow.shares_variable(line, names) and re.search(r"reset_mock|\.clear\(", line.code)
        for line in since
    )


def _compares_with_snapshot(claim: Claim, earlier: list[Statement]) -> bool:
    """`before = len(seen)`, the sleep, then `assert len(seen) == before`."""
    for now, then in ((claim.subject, claim.other), (claim.other, claim.subject)):
        if now and then and type(then.node) is cst.Name:
            taken = next((it for it in earlier if then.text in flow.assigned_names(it)), None)
            source = _source_of(now).text
            if taken and any(
                text in taken.text.partition("=")[2] for text in (claim.topic, source)
            ):
                return True
    return False


def _source_of(site: Site[Any]) -> Site[Any]:
    """What a local variable was assigned."""
    made = value_of(site).site if type(site.node) is cst.Name else None
    return made if made and made.scope is site.scope else site


def _holds_from_the_start(claim: Claim, earlier: list[Statement]) -> bool:
    """`state = "idle"`, the sleep, then `assert state == "idle"`."""
    if claim.relation != "==" or claim.other is None:
        return False
    assignment = f"{claim.subject.text} = {claim.other.text}"
    return any(line.text == assignment for line in earlier)


def _was_put_there(claim: Claim, earlier: list[Statement]) -> bool:
    """`"a" not in room.pegs` after `room.leave("a")`; `cache.get("k") is None` after a write."""
    subject = without_await(claim.subject)
    if claim.relation == "not in":
        keys, owners = [subject.text], flow.variables(claim.topic)
    else:
        read = _source_of(subject)
        keys, owners = [it.text for it in read.find(cst.SimpleString)], flow.variables(read.text)
    return any(
        "(" in line.code
        and not checks_in(line)
        and any(key in line.text.partition("(")[2] for key in keys)
        and flow.shares_variable(line, owners - set(keys))
        for line in earlier
    )


def starts_something(statement: Statement) -> bool:
    return any(
        not _STARTING_WORDS.isdisjoint(name_parts(last_name(call.node)))
        for call in calls_in(statement)
        if "task_group" not in last_name(call.node)
    )
