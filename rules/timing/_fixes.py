"""The fix that puts a retry in the place of a sleep."""

import math

import libcst as cst

from reactlint.api import Rewrite, Sleep, arguments, edits, flow, is_test, last_name

from ._early_errors import early_errors
from ._holds import needs_a_hold
from ._layout import (
    AWAITING,
    BLOCKING,
    YIELDING,
    Form,
    as_eventually,
    as_until,
    condition_of,
    has_a_closing_comment,
)
from ._patience import patience_of
from ._retries import cancel_after, retried_after
from ._widths import can_indent

_DEFAULT_DEADLINE = 10
_ASYNC_SLEEPS = ("asyncio.sleep", "anyio.sleep", "trio.sleep", "tornado.gen.sleep")


def to_retry(sleep: Sleep) -> Rewrite | None:
    """Retry the assertions that follow a sleep, with `until` or `eventually`."""
    line, length, form = sleep.call.statement, _length_of(sleep), _form_for(sleep)
    if not (length and form and edits.has_own_lines(line)) or edits.has_comment(line):
        return None
    retried = retried_after(sleep, can_indent)
    if not retried or not (patience := patience_of(sleep, retried)):
        return None
    options = _timeout(sleep, length, patience) + [f"hold={length}"] * needs_a_hold(retried)
    if errors := early_errors(retried):
        listed = ", ".join(errors)
        options.append(f"ignoring=({listed})" if len(errors) > 1 else f"ignoring={listed}")
    cancel = cancel_after(line)
    if cancel and (not edits.has_own_lines(cancel) or has_a_closing_comment(retried[-1], line)):
        return None
    condition = "" if cancel else condition_of(retried)
    for helper in ("until", "eventually") if condition else ("eventually",):
        if imported := edits.import_for(line, edits.TESTING, helper):
            name, new_import = imported
            changes = (
                as_until(line, form, retried[0], name, [f"lambda: {condition}", *options])
                if helper == "until"
                else as_eventually(line, form, retried, name, options)
            )
            if changes:
                title = f"Retry the assertions with `{helper}`"
                return Rewrite(title, (*new_import, *changes), uses_wait_helpers=True)
    return None


def _form_for(sleep: Sleep) -> Form | None:
    """A retry must let the event loop run wherever the sleep did."""
    call, function = sleep.call, sleep.call.scope
    step, is_async = flow.step_of(call.statement), sleep.name in _ASYNC_SLEEPS
    if function.is_async:
        return AWAITING if step == call and is_async and not function.yields else None
    if step == call and is_async:
        return YIELDING if call.is_awaited else None
    if step == call:
        # An async test may call a sync helper, where a retry cannot hold.
        may_block = is_test(function) or "async" not in call.module.words
        return BLOCKING if sleep.blocks_the_thread and may_block else None
    if step and step == call.passed_to and last_name(step.node) == "run_until_complete":
        runner = step.at(step.node.func).path
        return Form.run_by(runner) if runner and is_async else None
    return None


def _length_of(sleep: Sleep) -> str:
    """As it is written; empty if it cannot be written again."""
    if not math.isfinite(2 * (sleep.seconds or 0)) or (sleep.seconds or 0) < 0:
        return ""
    if not sleep.is_direct:
        return "" if sleep.seconds is None else f"{sleep.seconds:g}"
    length, *others = arguments(sleep.call)
    is_simple = not length.find(cst.Call) and not sleep.call.node.args[0].star
    return length.text if is_simple and not others and "\n" not in length.text else ""


def _timeout(sleep: Sleep, length: str, patience: float) -> list[str]:
    if sleep.seconds is None:
        return [f"timeout=max({_DEFAULT_DEADLINE}, {length})"]
    seconds = min(max(_DEFAULT_DEADLINE, math.ceil(2 * sleep.seconds)), patience)
    return [f"timeout={seconds:g}"] * (seconds != _DEFAULT_DEADLINE)
