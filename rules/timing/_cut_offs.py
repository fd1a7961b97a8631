"""Sleeps that give work time to get done before the test stops it."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import libcst as cst

from reactlint.api import (
    Claim,
    Scope,
    Site,
    Statement,
    arguments,
    called_name,
    calls_in,
    checks_in,
    claims_among,
    expected_by,
    flow,
    is_asserted_later,
    last_name,
    receiver,
    references,
    spawn_at,
    value_of,
    vocabulary,
)

from ._changes import awaits_a_change
from ._purity import is_repeatable
from ._steps import (
    Dependant,
    is_a_verdict,
    is_stimulus,
    name_of,
    starts_something,
    unwaited_steps,
    waits_by_itself,
)

_ENDED = ("cancelled", "done")
_COLLECTIONS = ("builtins.dict", "builtins.list", "builtins.set")


def a_cut_off(sleep: Statement, step: Statement) -> Dependant | None:
    """Work is stopped, and then what it got done during the sleep is checked."""
    if name_of(step) not in vocabulary.TIDYING or not is_stimulus(step):
        return None
    unwaited = unwaited_steps(sleep)
    if unwaited and _cuts_off(step, unwaited[0], sleep):
        return Dependant(step, "this stops the work wherever it has got to")
    collectors = _collectors(sleep)
    for line in flow.leads_to(step, collectors) if collectors else ():
        is_judged = any(awaits_a_change(claim, sleep) for claim in claims_among([line]))
        if is_judged or (line.keyword == "return" and _result_is_asserted(line.scope)):
            return Dependant(line, "this has only what arrived during the sleep")
    return None


def _cuts_off(stop: Statement, action: Statement, sleep: Statement) -> bool:
    cancels = name_of(stop) == "cancel"
    if not (cancels or starts_something(action) or _watches(stop, action)):
        return False
    later = list(flow.after(stop))
    if not any(_claims_on_the_work(later)):
        # The cancellation is all that is tested, so it must hit a task that is under way.
        return cancels and _starts_the_products_task(action)
    # What a subscription is good for shows only in later steps.
    if name_of(action) not in vocabulary.LISTENING:
        later = list(takewhile(lambda line: not _moves_on(line, stop), later))
    return any(
        awaits_a_change(it, sleep) and not _is_a_probe(it.topic, sleep)
        for it in _claims_on_the_work(later)
    )


def _claims_on_the_work(lines: list[Statement]) -> Iterator[Claim]:
    verdicts = (it for it in lines if any(map(is_a_verdict, checks_in(it))))
    return (it for it in claims_among(verdicts) if last_name(it.topic.node) not in _ENDED)


def _moves_on(line: Statement, stop: Statement) -> bool:
    """Work that is only asked to stop also goes on while the test waits for it."""
    if waits_by_itself(line):
        return name_of(stop) not in vocabulary.INTERRUPTING
    name, is_expected = name_of(line), any(map(expected_by, flow.with_items(line)))
    is_part_of_the_stop = is_expected or name == "suppress" or name in vocabulary.TIDYING
    return is_stimulus(line) and not (is_part_of_the_stop or _only_collects(line, stop))


def _only_collects(line: Statement, stop: Statement) -> bool:
    """A loop's condition that only reads, or a step on a collection made after the stop."""
    if line.keyword == "while":
        return is_repeatable(line)
    step = flow.step_of(line)
    owner = receiver(step) if step else None
    made = value_of(owner).site if owner else None
    if made is None or made.scope is not stop.scope or made.statement.index < stop.index:
        return False
    return made.is_literal or called_name(made) in _COLLECTIONS


def _is_a_probe(topic: Site[Any], sleep: Statement) -> bool:
    """`await db.fetch("SELECT 1")` asks about nothing that the test has spoken of."""
    given = arguments(topic)[:1] if type(topic.node) is cst.Call and topic.is_awaited else []
    earlier = [Site.of(line) for line in flow.before(sleep)]
    return any(it.is_literal and not any(line.contains(it) for line in earlier) for it in given)


def _starts_the_products_task(line: Statement) -> bool:
    """A coroutine of the test's own is under way after one turn of the loop."""
    works = (spawn.function for call in calls_in(line) if (spawn := spawn_at(call)))
    is_the_tests_own = any(it and it.module is line.module for it in works)
    return vocabulary.TASK_START.end(name_of(line)) and not is_the_tests_own


def _watches(stop: Statement, action: Statement) -> bool:
    """What is stopped had no part in the action, so it was there to notice it."""
    return name_of(stop) == "stop" and is_stimulus(action) and not action.mentions(stop.reads)


def _collectors(sleep: Statement) -> frozenset[str]:
    """`seen` of an earlier `subscribe(seen.append)`."""
    lines = (line for line in flow.before(sleep) if ".append" in line.code)
    methods = (it for line in lines for it in Site.of(line).find(cst.Attribute) if it.passed_to)
    return frozenset[str]().union(
        *(it.variables for it in methods if last_name(it.node) == "append")
    )


def _result_is_asserted(function: Scope) -> bool:
    callers = (site.statement for site in references(function))
    return any(checks_in(it) or is_asserted_later(it.binds, it) for it in callers)
