"""Delete a sleep that is dead time, together with the comment that announces it."""

import re
from collections.abc import Iterable
from itertools import takewhile

from reactlint.analysis import changes, effects
from reactlint.analysis.effects import Effect
from reactlint.analysis.sleeps import Sleep, sleeps_in
from reactlint.authoring import edits
from reactlint.authoring.rule import Change
from reactlint.prove.sleeps.cures import observations
from reactlint.prove.sleeps.cures.context import Context, shown_statement, shown_timer
from reactlint.prove.sleeps.cures.cure import (
    CONTROL_THE_CLOCK,
    WAIT_FOR_THE_WORK,
    WATCH_THE_WINDOW,
    Cure,
    Edits,
    Refusal,
)
from reactlint.prove.sleeps.cures.timing_rule import sleep_as_wait
from reactlint.prove.sleeps.sites import Candidate
from reactlint.prove.sleeps.verdicts import Judgement, Remedy, Verdict
from reactlint.prove.trials import Outcome
from reactlint.syntax.tree import Statement

_ANNOUNCES_A_WAIT = re.compile(
    r"(?i)[#\s]*(?:(?:now|then|just|a|brief|short|small)\s+)*"
    r"(?:wait|sleep|pause|delay|allow|yield|give|let)\b"
)
_STEPS = (Effect.ACT, Effect.START, Effect.STOP, Effect.WAIT)
_SHORTEST_DEAD_TIME = 0.005
_ORDER_THE_STEPS = "wait for the state that the next step needs, with an event or `until`"


def propose(judgement: Judgement, context: Context) -> Cure:
    """Return the edit that deletes a sleep, or refuse if the sleep may be there for a reason."""
    sleep = judgement.candidate.sleep
    statement = sleep.call.statement
    if judgement.verdict is not Verdict.PASSES_WITHOUT:
        raise Refusal("")  # The verdict says why.
    if sleep_as_wait.is_quiet_window(statement) or _precedes_a_claim_of_no_change(statement):
        raise Refusal("it looks like a quiet window, which a test passes without", WATCH_THE_WINDOW)
    if sleep_as_wait.simulates_work(sleep):
        raise Refusal("it stands for slow work", "hold the work with an event that the test sets")
    if sleep_as_wait.has_another_purpose(sleep):
        raise Refusal("the time that passes may be part of what is tested", CONTROL_THE_CLOCK)
    if judgement.seconds < _SHORTEST_DEAD_TIME:
        raise Refusal(
            "it is too short to cost time, and lets other work go first", _ORDER_THE_STEPS
        )
    for usual in context.runs_of(judgement).values():
        _refuse_hidden_effects(judgement.candidate, usual, context)
    tests = context.tests_of_the_line(judgement)
    return Cure(judgement, Remedy.DELETE, {statement.module: Edits([_removal(sleep)])}, tests)


def _precedes_a_claim_of_no_change(sleep: Statement) -> bool:
    """Return True if a check before the next sleep says that something has not changed."""
    actions = effects.actions_after(sleep)
    claims = (
        claim
        for action in takewhile(lambda action: action.effect is not Effect.SLEEP, actions)
        for claim in effects.claims_of(action)
    )
    return not all(changes.expects_a_change(claim, sleep) for claim in claims)


def _refuse_hidden_effects(candidate: Candidate, usual: Outcome, context: Context) -> None:
    """Refuse if a sleep may matter in a way that no delay can bring out."""
    participants = observations.participants_of(usual)
    for kind in ("process", "socket"):
        if kind in participants:
            reason = f"{participants[kind]} takes part, and may only have been quick enough"
            raise Refusal(reason, WAIT_FOR_THE_WORK)
    sleep = candidate.sleep.call.statement
    calls = observations.calls_of_sleep(usual, candidate.number)
    # Without the sleep, a timer would fire after the checks, unless the test waits for it first.
    waits_next = _nearest_step(effects.actions_after(sleep), Effect.CHECK) is Effect.WAIT
    for timer in observations.timers_of(usual):
        may_be_watched = not waits_next and any(map(timer.overlaps, calls))
        if timer.reads_a_queue or not (may_be_watched or any(map(timer.outlasts, calls))):
            continue
        if context.statement_at(timer.source) is sleep:
            raise Refusal("it runs beside the test, and lets other work go first", _ORDER_THE_STEPS)
        reason = f"{shown_timer(timer)} is running, and the test may be watching its effect"
        raise Refusal(reason, WATCH_THE_WINDOW)
    before, after = (
        _nearest_step(effects.actions_before(sleep)),
        _nearest_step(effects.actions_after(sleep)),
    )
    # Unless it waits for a thread that has just started, the sleep may keep two timestamps apart.
    awaits_a_thread = participants and before is Effect.START
    if not awaits_a_thread and (reading := context.reading_of_real_time(usual)):
        reason = f"{shown_statement(reading)} reads the time, which the sleep moves on"
        raise Refusal(reason, CONTROL_THE_CLOCK)
    # A thread can fall behind between any two of its lines, and only some places get a delay.
    goes_on = after in (Effect.ACT, Effect.START) or (before is Effect.WAIT and after is not before)
    if participants and goes_on:
        raise Refusal("it lets a thread get ahead of the test's next step", _ORDER_THE_STEPS)


def _nearest_step(actions: Iterable[effects.Action], *others: Effect) -> Effect | None:
    """Return the first effect that is an act, a start, a stop, a wait or one of the others."""
    return next((action.effect for action in actions if action.effect in _STEPS + others), None)


def _removal(sleep: Sleep) -> Change:
    """Return the edit that removes a sleep's lines, and leaves no gap or comment behind."""
    statement = sleep.call.statement
    module = statement.module
    if statement.keyword or statement.binds or not edits.has_own_lines(statement):
        raise Refusal("the sleep is not a statement on lines of its own", "delete it")
    assert statement.parent
    if all(other.does_nothing or sleeps_in(other) for other in statement.parent.body):
        raise Refusal("its block does nothing but sleep", "delete the block")
    if unused := _used_only_by(statement):
        raise Refusal(f"it would leave `{unused}` unused", "delete both")
    lines = module.text.split("\n")
    first, stop = statement.line - 1, module.position(statement.end)[0]
    is_last = statement.next is None
    ends_a_paragraph = is_last or not lines[stop].strip() or _is_a_comment(statement, stop)
    top = first
    while _is_a_comment(statement, top - 1):
        top -= 1
    if ends_a_paragraph or _ANNOUNCES_A_WAIT.match(" ".join(lines[top:first])):
        first = top
    if is_last:
        while not lines[first - 1].strip():
            first -= 1
    elif statement.previous is None or not lines[first - 1].strip():
        while not lines[stop].strip():
            stop += 1
    return module.line_starts[first], module.line_starts[stop], ""


def _is_a_comment(statement: Statement, index: int) -> bool:
    """Return True if the line of this index, in a statement's module, holds only a comment."""
    module = statement.module
    start, end = module.line_starts[index : index + 2]
    return module.text[start:end].lstrip().startswith("#") and not module.code[start:end].strip()


def _used_only_by(sleep: Statement) -> str:
    """Return a variable or function of this module that only the sleep reads, if there is one."""
    for name in sorted(sleep.reads):
        local = sleep.scope.mentioning(name)
        is_local = any(name in use.binds for use in local)
        uses = local if is_local else sleep.module.mentioning(name)
        others = [use for use in uses if use is not sleep and not use.imports]
        if others and not any(name in use.reads for use in others):
            return name
    return ""
