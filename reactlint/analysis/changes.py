"""Decides whether a claim expects a change, or says that nothing has changed.

The form of an assertion does not show this, because `is False` and `== 0` can both expect a change.
The answer comes from what the test knew and did earlier.
"""

from itertools import islice
from typing import Any

import libcst as cst

from reactlint.analysis import effects, flow, vocabulary
from reactlint.analysis.claims import Claim, Relation
from reactlint.analysis.effects import Action, Effect
from reactlint.analysis.facts import claims_absence, held_before
from reactlint.analysis.handlers import expected_by
from reactlint.inference import Kind, constant, is_instance, value_of
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site, arguments, receiver
from reactlint.syntax.tree import Statement

__all__ = ["expects_a_change", "is_about_a_record"]

_RECENT_ACTIONS = 40
_ACTIVE_EFFECTS = (Effect.ACT, Effect.START, Effect.STOP)
_THREADS = ("threading.Thread", "multiprocessing.Process")


def expects_a_change(claim: Claim, since: Statement) -> bool:
    """Return True if a claim did not yet hold when the earlier statement `since` was reached."""
    if expected_by(claim.subject):
        return True  # `raises` checks the code in its block, so it cannot have held earlier.
    if _compares_with_a_snapshot(claim, since):
        return claim.relation not in (Relation.EQUAL, Relation.AT_MOST, Relation.AT_LEAST)
    history = list(islice(effects.actions_before(since), _RECENT_ACTIONS))
    if (held := held_before(claim, history)) is not None:
        return not held
    last_effect = next(
        (action.effect for action in history if action.effect in _ACTIVE_EFFECTS), None
    )
    if claims_absence(claim):
        if is_about_a_record(claim):
            return False
        return last_effect is Effect.STOP or any(_affects_absence(step, claim) for step in history)
    if _claims_liveness(claim):
        return last_effect is Effect.START and not _is_about_a_thread(claim)
    # More time can only make an upper bound false.
    return not claim.is_an_upper_bound and not _claims_an_early_state(claim)


def is_about_a_record(claim: Claim) -> bool:
    """Return True if a claim is about something that only grows, so that absence means "never".

    Examples are a mock's calls, a flag such as `done`, and a list or a flag that the test made.
    """
    topic = claim.topic
    names = flow.names_in(flow.access_path(topic))
    if _is_mock_assertion(claim) or any(map(vocabulary.HAS_HAPPENED.end, names[-1:])):
        return True
    return value_of(topic).kind in (Kind.MOCK, Kind.ASYNC_MOCK) or flow.source_of(topic).is_literal


def _is_mock_assertion(claim: Claim) -> bool:
    method = claim.subject.method_call
    return method is not None and last_name(method.node).startswith("assert")


def _compares_with_a_snapshot(claim: Claim, since: Statement) -> bool:
    """Return True for `len(seen) == before`, where `before` was read in the same way earlier."""
    for current, earlier in (claim.sides, claim.sides[::-1]) if claim.other else ():
        snapshot = flow.source_of(earlier)
        if snapshot.scope is since.scope and snapshot.statement.index < since.index:
            originals = [snapshot, *_copied_by(snapshot)]
            if flow.access_path(current) in map(flow.access_path, originals):
                return True
    return False


def _copied_by(expression: Site[Any]) -> list[Site[Any]]:
    """Return `seen` for `list(seen)` and for `seen.copy()`."""
    if last_name(expression.node) not in ("copy", "deepcopy", "dict", "list", "set", "tuple"):
        return []
    return _operands_of(expression) if type(expression.node) is cst.Call else []


def _operands_of(call: Site[cst.Call]) -> list[Site[Any]]:
    return [*filter(None, [receiver(call)]), *arguments(call)]


def _affects_absence(action: Action, absence: Claim) -> bool:
    """Return True if an action added what a claim says is absent, or set the expected value."""
    site = action.site
    if action.effect is Effect.RECORD and type(site.node) is cst.Assign:
        return _is_the_expected_value(site.at(site.node.value), absence)
    if action.effect not in _ACTIVE_EFFECTS or type(site.node) is not cst.Call:
        return False
    by_position = (site.at(given.value) for given in site.node.args if not given.keyword)
    if any(_is_the_expected_value(given, absence) for given in by_position):
        return True
    owner, topic = receiver(site), flow.access_path(absence.topic)
    if owner is None or flow.access_path(owner)[0] != topic[0]:
        return False
    names = flow.names_in(topic)
    is_its_size = (
        all(name in vocabulary.SIZE for name in names) and flow.access_path(owner)[1:] == ()
    )
    is_filled = is_its_size and vocabulary.SENDING.start(last_name(site.node))
    return is_filled or not _keys_in(site).isdisjoint({*names, *_keys_asked_for(absence)})


def _is_the_expected_value(given: Site[Any], absence: Claim) -> bool:
    """Return True for the `False` of `switch(False)`, when the claim is `light.on is False`."""
    return any(side.is_literal and side.shape == given.shape for side in absence.sides)


def _keys_asked_for(absence: Claim) -> set[object]:
    """Return `"coat"` for `"coat" not in pegs` and for `pegs.get("coat") is None`."""
    if absence.relation is Relation.NOT_IN:
        return _keys_in(absence.subject)
    lookup = flow.source_of(absence.topic)
    return _keys_in(lookup) if type(lookup.node) is cst.Call else set()


def _keys_in(site: Site[Any]) -> set[object]:
    """Return the strings, variables and keywords in an expression or in a call's arguments."""
    parts = arguments(site) if type(site.node) is cst.Call else [site]
    variables = {flow.access_path(part) for part in parts if not part.is_literal}
    strings = {constant(text) for part in parts for text in part.find(cst.SimpleString)}
    keywords = {given.node.keyword.value for given in site.find(cst.Arg) if given.node.keyword}
    return {*variables, *strings, *keywords}


def _claims_liveness(claim: Claim) -> bool:
    """Return True for a claim such as `assert client.connected` or `assert job.running`."""
    last_names = flow.names_in(flow.access_path(claim.subject))[-1:]
    has_liveness_name = any(name in vocabulary.LIVENESS for name in last_names)
    return claim.relation is Relation.TRUE and has_liveness_name


def _is_about_a_thread(claim: Claim) -> bool:
    """Return True for `thread.is_alive()`, which holds as soon as `start()` returns."""
    subject = flow.source_of(claim.subject)
    owner = receiver(subject) if type(subject.node) is cst.Call else None
    is_a_thread = owner is not None and is_instance(value_of(owner), *_THREADS)
    return is_a_thread or last_name(subject.node) == "is_alive"


def _claims_an_early_state(claim: Claim) -> bool:
    """Return True for `job.status == "pending"` and for `job.status != "done"`."""
    words = {Relation.EQUAL: vocabulary.NOT_BEGUN, Relation.UNEQUAL: vocabulary.ENDING}
    if claim.relation not in words:
        return False
    states = (side for side in claim.sides if side != claim.topic)
    names = (side.text if side.is_literal else last_name(side.node) for side in states)
    return any(map(words[claim.relation].end, names))
