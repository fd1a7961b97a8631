"""Whether a claim expects something to have changed, or says that all is as it was.

The form of an assertion does not tell: `is False` and `== 0` can both expect a change. What the
test knew and did beforehand does.
"""

from itertools import islice
from typing import Any

import libcst as cst

from reactlint.analysis import effects, flow, vocabulary
from reactlint.analysis.claims import Claim, Relation, claims_in
from reactlint.analysis.data_flow import AccessPath
from reactlint.analysis.effects import Action, Effect
from reactlint.analysis.handlers import expected_by
from reactlint.analysis.polls import poll_at
from reactlint.inference import Kind, constant, is_instance, value_of
from reactlint.syntax.nodes import NOT_CONSTANT, last_name
from reactlint.syntax.site import Site, arguments, receiver
from reactlint.syntax.tree import Statement

__all__ = ["expects_a_change", "is_about_a_record", "is_an_upper_bound"]

_RECENT_ACTIONS = 40
_RESETS = ("clear", "reset_mock")
_THREADS = ("threading.Thread", "multiprocessing.Process")


def expects_a_change(claim: Claim, since: Statement) -> bool:
    """Return True if a later claim is one that did not hold yet when a statement was reached."""
    if expected_by(claim.subject):
        return True  # `raises` is about the step in its block, so nothing earlier foretells it.
    if is_an_upper_bound(claim) or _compares_with_a_snapshot(claim, since):
        return False
    history = list(islice(effects.actions_before(since), _RECENT_ACTIONS))
    if (held := _held_before(claim, history)) is not None:
        return not held
    last_step = next((action for action in history if _is_a_step(action)), None)
    if _claims_absence(claim):
        was_stopped = last_step is not None and last_step.effect is Effect.STOP
        return not is_about_a_record(claim) and (was_stopped or _was_passed_in(claim, history))
    if _claims_liveness(claim):
        return (
            last_step is not None and last_step.effect is Effect.START and not _is_a_thread(claim)
        )
    return not _claims_first_state(claim)


def is_about_a_record(claim: Claim) -> bool:
    """Return True if a claim is about something that only grows, so that absence means "never".

    Such are a mock's calls, a flag like `done`, and a list or a flag of the test's own.
    """
    topic = claim.topic
    names = flow.names_in(flow.access_path(topic))
    if topic.method_call or any(map(vocabulary.HAS_HAPPENED.end, names[-1:])):
        return True
    is_a_mock = value_of(topic).kind in (Kind.MOCK, Kind.ASYNC_MOCK)
    return is_a_mock or flow.source_of(topic).is_literal


def _is_a_step(action: Action) -> bool:
    return action.effect in (Effect.ACT, Effect.START, Effect.STOP)


def is_an_upper_bound(claim: Claim) -> bool:
    """Return True for `len(seen) <= 2`, which more time can only make false."""
    direction = -claim.relation.direction if claim.subject.is_literal else claim.relation.direction
    return direction > 0


def _compares_with_a_snapshot(claim: Claim, since: Statement) -> bool:
    """Return True for `len(seen) == before`, where `before` was read in the same way earlier."""
    if claim.other is None or claim.relation is not Relation.EQUAL:
        return False
    for now, then in (claim.sides, claim.sides[::-1]):
        snapshot = flow.source_of(then)
        if snapshot.scope is since.scope and snapshot.statement.index < since.index:
            copied = [snapshot, *(arguments(snapshot) if type(snapshot.node) is cst.Call else ())]
            copied += filter(
                None, [receiver(snapshot)] if last_name(snapshot.node) == "copy" else ()
            )
            if flow.access_path(now) in map(flow.access_path, copied):
                return True
    return False


def _held_before(claim: Claim, history: list[Action]) -> bool | None:
    """Return whether a claim held, going by the last thing that the test knew of its topic."""
    topic = flow.access_path(claim.topic)
    for action in history:
        if _resets(action, topic):
            return _claims_absence(claim)
        if action.effect is Effect.WAIT and _was_waited_for(claim, action.site):
            return True
        known = [fact for fact in _facts_from(action) if flow.access_path(fact.topic) == topic]
        if known:
            return any(_implies(fact, claim) for fact in known)
    if (
        type(claim.topic.node) is cst.Name
        and (first_value := flow.source_of(claim.topic)).is_literal
    ):
        return _implies(_assignment(claim.topic, first_value), claim)
    return None


def _resets(action: Action, topic: AccessPath) -> bool:
    owner = receiver(action.site) if type(action.site.node) is cst.Call else None
    if owner is None or last_name(action.site.node) not in _RESETS:
        return False
    path = flow.access_path(owner)
    return topic[: len(path)] == path


def _facts_from(action: Action) -> list[Claim]:
    """Return what is known to hold after an assertion, an assignment or a wait for a condition."""
    site = action.site
    if action.effect is Effect.RECORD and type(site.node) is cst.Assign:
        value = site.at(site.node.value)
        return [_assignment(site.at(each.target), value) for each in site.node.targets]
    if action.effect is not Effect.WAIT:
        return effects.claims_of(action)
    if type(site.node) is cst.Call:
        predicates = filter(None, (value_of(given).lambda_ for given in arguments(site)))
        return [fact for each in predicates for fact in claims_in(each.at(each.node.body))]
    poll = poll_at(site.statement)
    tests = (
        Site(header.node.test, header, site.frame) for header in (poll.conditions if poll else ())
    )
    return [
        fact
        for test in tests
        for fact in claims_in(test, negated=test.statement.keyword == "while")
    ]


def _assignment(target: Site[Any], value: Site[Any]) -> Claim:
    is_a_flag = constant(value) is True
    return Claim(target, Relation.TRUE) if is_a_flag else Claim(target, Relation.EQUAL, value)


def _was_waited_for(claim: Claim, wait: Site[Any]) -> bool:
    """Return True for `len(ovens.batches) == 1` after `ovens.wait_for_batches(1)`."""
    if type(wait.node) is not cst.Call or claim.relation is not Relation.EQUAL:
        return False
    given = [*arguments(wait), *filter(None, [receiver(wait)])]
    roots = {flow.access_path(each)[0] for each in given}
    expected = (side for side in claim.sides if side.is_literal)
    return flow.access_path(claim.topic)[0] in roots and any(
        side.shape in roots for side in expected
    )


def _implies(fact: Claim, claim: Claim) -> bool:
    """Return True if a claim follows from, or only pins down, a fact about the same topic."""
    if _claims_absence(fact) or _claims_absence(claim):
        is_about_an_item = Relation.NOT_IN in (fact.relation, claim.relation)
        if is_about_an_item and _sides(fact) != _sides(claim):
            return _claims_absence(claim)
        return _claims_absence(fact) == _claims_absence(claim)
    if claim.relation in (Relation.TRUE, Relation.SOME):
        return True
    is_a_bound_reached = (
        Relation.AT_LEAST in (fact.relation, claim.relation) or fact.relation is Relation.AT_MOST
    )
    return _sides(fact) == _sides(claim) and (fact.relation is claim.relation or is_a_bound_reached)


def _sides(claim: Claim) -> set[AccessPath]:
    return set(map(flow.access_path, claim.sides))


def _claims_absence(claim: Claim) -> bool:
    """Return True for `not seen`, `state != "done"` and a helper such as `should_not_show`."""
    if claim.relation is Relation.HOLDS:
        name = last_name(claim.subject.node)
        given = arguments(claim.subject) if type(claim.subject.node) is cst.Call else []
        counts_none = name in vocabulary.COUNT and any(constant(last) == 0 for last in given[-1:])
        return counts_none or name in vocabulary.DENIAL
    if claim.relation is Relation.UNEQUAL:
        return any(constant(side) is not NOT_CONSTANT and constant(side) for side in claim.sides)
    return claim.says_nothing_is_there


def _was_passed_in(claim: Claim, history: list[Action]) -> bool:
    """Return True for `"coat" not in room.pegs` after `room.leave("coat")`."""
    root, *rest = flow.access_path(claim.topic)
    keys: set[object] = {part for part in rest if isinstance(part, str)}
    looked_up = claim.subject if claim.relation is Relation.NOT_IN else flow.source_of(claim.topic)
    keys |= (
        _keys_in(looked_up)
        if claim.relation is Relation.NOT_IN or type(looked_up.node) is cst.Call
        else set()
    )
    for call in (action.site for action in history if _is_a_step(action)):
        owner = receiver(call) if type(call.node) is cst.Call else None
        if owner and flow.access_path(owner)[0] == root and not keys.isdisjoint(_keys_in(call)):
            return True
    return False


def _keys_in(site: Site[Any]) -> set[object]:
    """Return the strings, variables and keywords that an expression is, or passes to a call."""
    parts = arguments(site) if type(site.node) is cst.Call else [site]
    keys: set[object] = {flow.access_path(part) for part in parts if not part.is_literal}
    keys |= {constant(text) for part in parts for text in part.find(cst.SimpleString)}
    return keys | {last_name(each.node.keyword) for each in site.find(cst.Arg) if each.node.keyword}


def _claims_liveness(claim: Claim) -> bool:
    names = flow.names_in(flow.access_path(claim.subject))
    return claim.relation is Relation.TRUE and any(
        name in vocabulary.LIVENESS for name in names[-1:]
    )


def _is_a_thread(claim: Claim) -> bool:
    """Return True for `thread.is_alive()`, which holds as soon as `start()` returns."""
    subject = flow.source_of(claim.subject)
    owner = receiver(subject) if type(subject.node) is cst.Call else None
    return last_name(subject.node) == "is_alive" or bool(
        owner and is_instance(value_of(owner), *_THREADS)
    )


def _claims_first_state(claim: Claim) -> bool:
    """Return True for `job.status == "pending"`."""
    names = (last_name(side.node) if side != claim.topic else "" for side in claim.sides)
    texts = (str(constant(side)) for side in claim.sides if side.is_literal)
    return claim.relation is Relation.EQUAL and any(map(vocabulary.NOT_BEGUN.end, (*names, *texts)))
