"""Sleeps that give work time to get done before the test stops it."""

import libcst as cst

from reactlint.api import (
    Scope,
    Site,
    Statement,
    calls_in,
    checks_in,
    claims_among,
    flow,
    is_asserted_later,
    last_name,
    references,
    spawn_at,
    vocabulary,
)

from ._changes import awaits_a_change
from ._steps import Dependant, is_a_verdict, is_stimulus, name_of, starts_something, unwaited_steps

_ENDED = ("cancelled", "done")


def a_cut_off(sleep: Statement, step: Statement) -> Dependant | None:
    """Work is stopped, and then what it got done during the sleep is checked."""
    name = name_of(step)
    if name not in vocabulary.TIDYING or not is_stimulus(step):
        return None
    unwaited = unwaited_steps(sleep)
    if unwaited and (
        name == "cancel" or starts_something(unwaited[0]) or _watches(step, unwaited[0])
    ):
        verdicts = (it for it in flow.after(step) if any(map(is_a_verdict, checks_in(it))))
        # A pool's job ends up cancelled wherever it is hit; a task must have got under way.
        claims = (it for it in claims_among(verdicts) if last_name(it.topic.node) not in _ENDED)
        hits_a_task = name == "cancel" and _starts_the_products_task(unwaited[0])
        if hits_a_task or any(awaits_a_change(it, sleep) for it in claims):
            return Dependant(step, "this stops the work wherever it has got to")
    collectors = _collectors(sleep)
    for line in flow.leads_to(step, collectors) if collectors else ():
        is_judged = any(awaits_a_change(claim, sleep) for claim in claims_among([line]))
        if is_judged or (line.keyword == "return" and _result_is_asserted(line.scope)):
            return Dependant(line, "this has only what arrived during the sleep")
    return None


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
