"""The fix that puts a retry in the place of a sleep."""

import math

import libcst as cst

from reactlint.api import Rewrite, Sleep, arguments, edits, flow, is_test

from ._early_errors import early_errors
from ._holds import needs_a_hold
from ._layout import as_eventually, as_until, can_indent, condition_of
from ._retries import retried_after

_DEFAULT_DEADLINE = 10
_ASYNC_SLEEPS = ("asyncio.sleep", "anyio.sleep", "trio.sleep", "tornado.gen.sleep")


def to_retry(sleep: Sleep) -> Rewrite | None:
    """Retry the assertions that follow a sleep, with `until` or `eventually`."""
    line, length = sleep.call.statement, _length_of(sleep)
    retried = retried_after(sleep, can_indent) if length and _is_replaceable(sleep) else []
    if not retried:
        return None
    options = _timeout(sleep, length) + [f"hold={length}"] * needs_a_hold(retried)
    if errors := early_errors(retried):
        listed = ", ".join(errors)
        options.append(f"ignoring=({listed})" if len(errors) > 1 else f"ignoring={listed}")
    condition = condition_of(retried)
    for helper in ("until", "eventually") if condition else ("eventually",):
        if imported := edits.import_for(line, edits.TESTING, helper):
            name, new_import = imported
            changes = (
                as_until(line, retried[0], name, [f"lambda: {condition}", *options])
                if helper == "until"
                else as_eventually(line, retried, name, options)
            )
            if changes:
                title = f"Retry the assertions with `{helper}`"
                return Rewrite(title, (*new_import, *changes), uses_wait_helpers=True)
    return None


def _is_replaceable(sleep: Sleep) -> bool:
    line, function = sleep.call.statement, sleep.call.scope
    if flow.step_of(line) != sleep.call or not edits.has_own_lines(line) or edits.has_comment(line):
        return False
    if function.is_async:
        return sleep.name in _ASYNC_SLEEPS and not function.yields
    # An async test may call a sync helper, where a retry cannot hold.
    return sleep.blocks_the_thread and (is_test(function) or "async" not in line.module.words)


def _length_of(sleep: Sleep) -> str:
    """As it is written; empty if it cannot be written again."""
    if not math.isfinite(2 * (sleep.seconds or 0)) or (sleep.seconds or 0) < 0:
        return ""
    if not sleep.is_direct:
        return "" if sleep.seconds is None else f"{sleep.seconds:g}"
    length, *others = arguments(sleep.call)
    is_simple = not length.find(cst.Call) and not sleep.call.node.args[0].star
    return length.text if is_simple and not others and "\n" not in length.text else ""


def _timeout(sleep: Sleep, length: str) -> list[str]:
    if sleep.seconds is None:
        return [f"timeout=max({_DEFAULT_DEADLINE}, {length})"]
    seconds = math.ceil(2 * sleep.seconds)
    return [f"timeout={seconds}"] if seconds > _DEFAULT_DEADLINE else []
