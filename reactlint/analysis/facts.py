"""Works out what a test already knows from its earlier assertions, assignments and waits."""

from typing import Any

import libcst as cst

from reactlint.analysis import effects, flow, vocabulary
from reactlint.analysis.claims import Claim, Relation, claims_in
from reactlint.analysis.data_flow import AccessPath
from reactlint.analysis.effects import Action, Effect
from reactlint.analysis.polls import poll_at
from reactlint.inference import constant, value_of
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site, arguments, receiver

_RESETS = ("clear", "reset_mock")


def held_before(claim: Claim, history: list[Action]) -> bool | None:
    """Return True if a claim already held, False if it did not, and None if that is unknown.

    `history` lists the test's earlier actions, latest first. The latest fact about the claim's
    topic decides.
    """
    topic = flow.access_path(claim.topic)
    for action in history:
        if _resets(action, topic):
            return claims_absence(claim)
        if action.effect is Effect.WAIT and _was_waited_for(claim, action.site):
            return True
        known = [fact for fact in _facts_from(action) if flow.access_path(fact.topic) == topic]
        if known:
            return any(_implies(fact, claim) for fact in known)
    first_value = flow.source_of(claim.topic)
    if type(claim.topic.node) is cst.Name and first_value.is_literal:
        return _implies(_assignment(claim.topic, first_value), claim)
    return None


def claims_absence(claim: Claim) -> bool:
    """Return True for `not seen`, and for a helper with a name such as `assert_no_mail`."""
    if claim.relation is not Relation.HOLDS or type(claim.subject.node) is not cst.Call:
        return claim.says_nothing_is_there
    name, last_given = last_name(claim.subject.node), arguments(claim.subject)[-1:]
    counts_none = name in vocabulary.COUNT and any(constant(given) == 0 for given in last_given)
    return counts_none or name in vocabulary.DENIAL


def _resets(action: Action, topic: AccessPath) -> bool:
    owner = receiver(action.site) if type(action.site.node) is cst.Call else None
    if owner is None or last_name(action.site.node) not in _RESETS:
        return False
    path = flow.access_path(owner)
    return topic[: len(path)] == path


def _was_waited_for(claim: Claim, wait: Site[Any]) -> bool:
    """Return True for `len(ovens.batches) == 1` after `ovens.wait_for_batches(1)`."""
    if type(wait.node) is not cst.Call or claim.relation is not Relation.EQUAL:
        return False
    operands = [*filter(None, [receiver(wait)]), *arguments(wait)]
    roots = {flow.access_path(operand)[0] for operand in operands}
    is_given_the_value = any(side.is_literal and side.shape in roots for side in claim.sides)
    return is_given_the_value and flow.access_path(claim.topic)[0] in roots


def _facts_from(action: Action) -> list[Claim]:
    """Return what is known to hold after an assertion, an assignment or a wait for a condition."""
    site = action.site
    if action.effect is Effect.RECORD and type(site.node) is cst.Assign:
        value = site.at(site.node.value)
        return [_assignment(site.at(target.target), value) for target in site.node.targets]
    if action.effect is not Effect.WAIT:
        return effects.claims_of(action)
    if type(site.node) is cst.Call:
        predicates = filter(None, (value_of(given).lambda_ for given in arguments(site)))
        return [
            fact
            for predicate in predicates
            for fact in claims_in(predicate.at(predicate.node.body))
        ]
    poll = poll_at(site.statement)
    return [
        fact
        for header in (poll.conditions if poll else ())
        for fact in claims_in(Site(header.node.test, header, site.frame), header.keyword == "while")
    ]


def _assignment(target: Site[Any], value: Site[Any]) -> Claim:
    is_a_flag = constant(value) is True
    return Claim(target, Relation.TRUE) if is_a_flag else Claim(target, Relation.EQUAL, value)


def _implies(fact: Claim, claim: Claim) -> bool:
    """Return True if a claim follows from a fact about the same topic, or only refines it."""
    if claim.is_an_upper_bound:
        numbers = [constant(compared.sides[-1]) for compared in (fact, claim)]
        known, bound = (number if isinstance(number, int | float) else 0 for number in numbers)
        return fact.relation is not Relation.EQUAL or known <= bound
    if claims_absence(fact) or claims_absence(claim):
        is_about_an_item = Relation.NOT_IN in (fact.relation, claim.relation)
        if is_about_an_item and _terms(fact) != _terms(claim):
            return claims_absence(claim)
        return claims_absence(fact) == claims_absence(claim)
    if claim.relation in (Relation.TRUE, Relation.NOT_NONE) and not claim.subject.method_call:
        return True
    reaches_a_bound = {fact.relation, claim.relation} & {Relation.AT_LEAST, Relation.AT_MOST}
    is_as_strong = fact.relation is claim.relation or bool(reaches_a_bound)
    return is_as_strong and _terms(fact) == _terms(claim)


def _terms(claim: Claim) -> set[AccessPath]:
    """Return the access paths of a claim's sides. For a mock, the side is the whole assertion."""
    return {flow.access_path(side.method_call or side) for side in claim.sides}
