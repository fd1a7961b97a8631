"""RL201's fix, which replaces a sleep with a retry of the assertions after it."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from reactlint.api import Rewrite, Sleep, Statement, edits, flow, is_test, last_name

from . import _layout as layout
from ._early_errors import Failure, early_errors
from ._retries import NoRetry, awaited_ahead, needs_a_hold, retried_after

_DEFAULT_TIMEOUT = 10
_LONGEST_HOLD = 0.1
_ASYNC_SLEEPS = ("asyncio.sleep", "anyio.sleep", "trio.sleep", "tornado.gen.sleep")
_Writer = Callable[[Statement, layout.Form, list[Statement], str, list[str]], list[edits.Change]]
_IN_PLACE: dict[str, _Writer] = {"until": layout.as_until, "eventually": layout.as_eventually}
_AHEAD: dict[str, _Writer] = {"until": layout.as_wait_ahead}
_TITLE = "Retry with `{}`, which accepts a later event and stops watching sooner"


class Retry(NamedTuple):
    """The edits that replace a sleep with a retry."""

    helper: str
    statements: list[Statement]
    """The statements that are retried."""
    timeout: float
    changes: list[edits.Change]
    new_import: list[edits.Change]
    is_the_projects_own: bool = False


def to_retry(sleep: Sleep) -> Rewrite | None:
    """Return a fix that retries the assertions right after a sleep, if they can be retried."""
    try:
        retry = retry_for(sleep)
    except NoRetry:
        return None
    changes = (*retry.new_import, *retry.changes)
    title = _TITLE.format(retry.helper)
    return Rewrite(title, changes, uses_wait_helpers=not retry.is_the_projects_own)


def retry_for(sleep: Sleep, seen: Failure | None = None) -> Retry:
    """Return the retry that can replace a sleep, or raise `NoRetry` with the reason."""
    statement, form = sleep.call.statement, _form_for(sleep)
    if not form:
        raise NoRetry("no wait helper lets the same code run as this kind of sleep does here")
    if not edits.has_own_lines(statement) or edits.has_comment(statement):
        raise NoRetry("the sleep shares its lines with other code or a comment")
    if sleep.seconds is None or not 0 < 2 * sleep.seconds < math.inf:
        raise NoRetry("the length of the sleep is not a constant")
    failing = seen.statement if seen else None
    if failing and (ahead := awaited_ahead(statement, failing)):
        with suppress(NoRetry):
            return _written(sleep, form, ahead, seen, _AHEAD)
    return _written(sleep, form, retried_after(sleep, failing), seen, _IN_PLACE)


def _written(
    sleep: Sleep,
    form: layout.Form,
    retried: list[Statement],
    seen: Failure | None,
    writers: dict[str, _Writer],
) -> Retry:
    # A hold takes at most half of the sleep, so that the test still gets faster.
    hold = min(_LONGEST_HOLD, (sleep.seconds or 0) / 2) if needs_a_hold(retried) else 0
    errors = early_errors(retried, seen)
    if not errors and (retry := _with_own_helper(sleep, form, retried, hold)):
        return retry
    options = _options(sleep.seconds or 0, hold, errors)
    return _with_reactlint(sleep, form, retried, options, writers)


def _form_for(sleep: Sleep) -> layout.Form | None:
    """Return how to wait in place of a sleep. The event loop must run wherever it did before."""
    call, function = sleep.call, sleep.call.scope
    step, is_async = flow.step_of(call.statement), sleep.name in _ASYNC_SLEEPS
    if sleep.is_direct and len(call.node.args) != 1:
        return None
    if function.is_async:
        return layout.AWAITING if step == call and is_async and not function.yields else None
    if step == call and is_async:
        return layout.YIELDING if call.is_awaited else None
    if step == call:
        # A helper may be called while an event loop runs, which only an experiment can rule out.
        may_block = is_test(function) or sleep.is_proven_needed
        return layout.BLOCKING if sleep.blocks_the_thread and may_block else None
    if step and step == call.passed_to and last_name(step.node) == "run_until_complete":
        runner = step.at(step.node.func).path
        return layout.Form.run_by(runner) if runner and is_async else None
    return None


def _timeout_for(seconds: float) -> int:
    return max(_DEFAULT_TIMEOUT, math.ceil(2 * seconds))


def _options(seconds: float, hold: float, errors: list[str]) -> list[str]:
    options = []
    if _timeout_for(seconds) != _DEFAULT_TIMEOUT:
        options.append(f"timeout={_timeout_for(seconds)}")
    if hold:
        options.append(f"hold={hold:g}")
    if errors:
        listed = ", ".join(errors)
        options.append(f"ignoring=({listed})" if len(errors) > 1 else f"ignoring={listed}")
    return options


def _with_own_helper(
    sleep: Sleep, form: layout.Form, retried: list[Statement], hold: float
) -> Retry | None:
    """Return a retry that waits with the project's own helper, and keeps the assertions."""
    statement = sleep.call.statement
    if form not in (layout.AWAITING, layout.BLOCKING) or (hold and not sleep.length):
        return None
    seconds = sleep.seconds or 0
    helper = edits.own_wait_for_a_condition(statement, seconds)
    if helper is None or not (condition := layout.condition_of(retried)):
        return None
    arguments = f"lambda: {condition}"
    if helper.needs_a_timeout:
        arguments += f", timeout={_timeout_for(seconds)}"
    opening = f"await {helper.name}(" if form is layout.AWAITING else f"{helper.name}("
    wait = layout.call_at(statement, opening, arguments, ")")
    if not wait:
        return None
    if hold and sleep.length:
        # The helper cannot hold, so a short quiet window follows it.
        start, end = sleep.length.offsets
        text = statement.module.text
        window = f"{text[statement.start : start]}{hold:g}{text[end : statement.end]}"
        wait += f"\n{edits.indent_of(statement)}{window}"
    changes = [layout.in_place_of(statement, wait)]
    return Retry(helper.name, retried, _timeout_for(seconds), changes, [], is_the_projects_own=True)


def _with_reactlint(
    sleep: Sleep,
    form: layout.Form,
    retried: list[Statement],
    options: list[str],
    writers: dict[str, _Writer],
) -> Retry:
    """Return a retry with the first of the wait helpers whose text fits."""
    statement, timeout = sleep.call.statement, _timeout_for(sleep.seconds or 0)
    obstacle = "the names `until` and `eventually` are taken"
    for helper, write in writers.items():
        if imported := edits.import_for(statement, edits.TESTING, helper):
            name, new_import = imported
            if changes := write(statement, form, retried, name, options):
                return Retry(helper, retried, timeout, changes, new_import)
            obstacle = "the assertions cannot be put in a plain retry within the line length"
    raise NoRetry(obstacle)
