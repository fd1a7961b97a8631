"""RL201's fix, which replaces a sleep with a retry of the assertions after it."""

import math

from reactlint.api import Rewrite, Sleep, Statement, edits, flow, is_test, last_name

from . import _layout as layout
from ._early_errors import early_errors
from ._retries import needs_a_hold, retried_after

_DEFAULT_TIMEOUT = 10
_LONGEST_HOLD = 0.1
_ASYNC_SLEEPS = ("asyncio.sleep", "anyio.sleep", "trio.sleep", "tornado.gen.sleep")
_TITLE = "Retry with `{}`, which accepts a later event and stops watching sooner"


def to_retry(sleep: Sleep) -> Rewrite | None:
    """Return a fix that retries the assertions right after a sleep, if they can be retried."""
    statement, form = sleep.call.statement, _form_for(sleep)
    if not form or not edits.has_own_lines(statement) or edits.has_comment(statement):
        return None
    if sleep.seconds is None or not 0 < 2 * sleep.seconds < math.inf:
        return None
    retried = retried_after(sleep)
    if not retried:
        return None
    # A hold takes at most half of the sleep, so that the test still gets faster.
    hold = min(_LONGEST_HOLD, sleep.seconds / 2) if needs_a_hold(retried) else 0
    errors = early_errors(retried)
    if not errors and (fix := _with_own_helper(sleep, form, retried, hold)):
        return fix
    return _with_reactlint(statement, form, retried, _options(sleep.seconds, hold, errors))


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
        return layout.BLOCKING if sleep.blocks_the_thread and is_test(function) else None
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
) -> Rewrite | None:
    """Return a fix that waits with the project's own helper, and keeps the assertions."""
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
    return Rewrite(_TITLE.format(helper.name), (layout.in_place_of(statement, wait),))


def _with_reactlint(
    sleep: Statement, form: layout.Form, retried: list[Statement], options: list[str]
) -> Rewrite | None:
    """Return a fix that uses `until` where that fits on one line, and otherwise `eventually`."""
    for helper, write in (("until", layout.as_until), ("eventually", layout.as_eventually)):
        if imported := edits.import_for(sleep, edits.TESTING, helper):
            name, new_import = imported
            if changes := write(sleep, form, retried, name, options):
                title = _TITLE.format(helper)
                return Rewrite(title, (*new_import, *changes), uses_wait_helpers=True)
    return None
