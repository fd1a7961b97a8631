"""Replace a sleep with a retry of the assertions that were seen to need it."""

import builtins
from collections.abc import Collection

from reactlint.analysis import time_claims
from reactlint.analysis.sleeps import Sleep
from reactlint.authoring.wait_helpers import wait_helpers_of
from reactlint.prove.sleeps.cures import observations
from reactlint.prove.sleeps.cures.context import Context, shown, shown_statement, shown_timer
from reactlint.prove.sleeps.cures.cure import (
    CONTROL_THE_CLOCK,
    WAIT_FOR_THE_WORK,
    Cure,
    Edits,
    Refusal,
)
from reactlint.prove.sleeps.cures.timing_rule import Failure, fixes, retries, time_is_the_input
from reactlint.prove.sleeps.sites import Candidate
from reactlint.prove.sleeps.verdicts import Judgement, Remedy, Verdict
from reactlint.prove.trials import Outcome, Place
from reactlint.syntax.bindings import binders_of
from reactlint.syntax.signature import signature
from reactlint.syntax.tree import Statement

_GET_THE_HELPERS = (
    "install reactlint in the tests' environment, or run `reactlint vendor FOLDER` and set "
    "`wait-helpers`, with the copy on pytest's `pythonpath`"
)


def propose(judgement: Judgement, context: Context) -> Cure:
    """Return the edits that retry the assertions after a sleep, or refuse."""
    sleep = judgement.candidate.sleep
    module = sleep.call.module
    if judgement.verdict is Verdict.FAILS_WHEN_LATE:
        raise Refusal(
            "a retry cannot end a race with a timer",
            "give the code a clock that the test controls, or let an event end the timed step",
        )
    failure = judgement.failed_without
    if not (failure and failure.traceback):
        raise Refusal("")  # There is nothing to wait for.
    module.project.needed_sleeps |= {(module.path, sleep.call.statement.line)}
    frames = filter(None, map(context.statement_at, failure.traceback))
    failing = next((statement for statement in frames if statement.scope is sleep.call.scope), None)
    seen = Failure(failing, failure.message.partition(":")[0]) if failing else None
    try:
        retry = fixes.retry_for(sleep, seen)
    except retries.NoRetry as obstacle:
        advice = CONTROL_THE_CLOCK if time_is_the_input(sleep) else WAIT_FOR_THE_WORK
        raise Refusal(str(obstacle), advice) from None
    _require_a_failure_in(retry.statements, failure.traceback, context)
    if judgement.passes_when_repeated and (shared := _shared_names(retry.statements)):
        raise Refusal(
            f"a second run passes without the sleep, so `{min(shared)}` may hold leftover state",
            "reset it at the start of the test, and run `prove` again",
        )
    for usual in context.runs_of(judgement).values():
        _refuse_timers(judgement.candidate, usual, retry.timeout)
        _refuse_waiting_for_the_clock(sleep, usual, context)
    tests, helpers = context.tests_of_the_line(judgement), wait_helpers_of(module)
    if not retry.is_the_projects_own and not context.pytest.has_wait_helpers:
        raise Refusal(f"one fits, but the tests cannot import {helpers}", _GET_THE_HELPERS)
    edits = Edits(retry.changes, [(helpers, retry.helper)] if retry.new_import else [])
    needs_reactlint = not (retry.is_the_projects_own or module.project.settings.wait_helpers)
    return Cure(
        judgement, Remedy.RETRY, {module: edits}, tests, "reactlint" if needs_reactlint else ""
    )


def _require_a_failure_in(
    retried: list[Statement], traceback: Collection[Place], context: Context
) -> None:
    in_tests = [place for place in traceback if context.suite.is_test_code(place[0])]
    if not any(context.statement_at(place) in retried for place in in_tests):
        where = f"at {shown(in_tests[-1])}" if in_tests else "elsewhere"
        reason = f"without the sleep the test fails {where}, and not in the assertions after it"
        raise Refusal(reason, WAIT_FOR_THE_WORK)


def _shared_names(statements: list[Statement]) -> set[str]:
    """Return the names that the statements read from outside their function."""
    function = statements[0].scope
    names = {path.partition(".")[0] for statement in statements for path in statement.reads}
    names -= {*signature(function).parameters, *vars(builtins)}
    return {name for name in names if not binders_of(function, name)}


def _refuse_waiting_for_the_clock(sleep: Sleep, usual: Outcome, context: Context) -> None:
    """Refuse if only the time changes. A retry would take as long, and accept a longer expiry."""
    is_alone = not observations.participants_of(usual)
    is_idle = is_alone and (sleep.blocks_the_thread or time_is_the_input(sleep))
    if is_idle and (reading := context.reading_of_real_time(usual)):
        reason = f"the test waits for the time that {shown_statement(reading)} reads, not for work"
        raise Refusal(reason, CONTROL_THE_CLOCK)


def _refuse_timers(candidate: Candidate, usual: Outcome, timeout: float) -> None:
    """Refuse if a timer could fire while only a retry waits, or if the test measures a timer."""
    measures = time_claims.is_timed(candidate.sleep.call.statement)
    for timer in observations.timers_of(usual):
        for call in observations.calls_of_sleep(usual, candidate.number):
            if measures and timer.overlaps(call):
                reason = f"the test measures {shown_timer(timer)}, and the sleep is its upper bound"
                raise Refusal(reason, CONTROL_THE_CLOCK)
            # A worker that polls its queue finds the same nothing as it did during the sleep.
            is_idle_poll = timer.reads_a_queue and timer.seconds < call.seconds
            if not is_idle_poll and timer.outlasts(call) and timer.due < call.start + timeout:
                raise Refusal(
                    f"{shown_timer(timer)} could satisfy the assertions later, even if the code "
                    "were broken",
                    "make that timer too long to fire in the test, or wait on an event",
                )
