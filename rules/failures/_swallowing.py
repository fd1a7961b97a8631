"""Whether a handler throws an error away, and which checks it guards."""

from collections.abc import Iterable
from typing import Any

import libcst as cst

from reactlint.api import (
    Check,
    Handler,
    Scope,
    Site,
    Statement,
    Style,
    checks_among,
    checks_in,
    constant,
    flow,
    helper_behind,
    is_test,
    last_name,
    only_logs,
    sleeps_in,
    vocabulary,
)

SHARING = ("nonlocal", "global")


def discards_the_error(handler: Handler) -> bool:
    """It only passes, logs, sleeps, skips, or falls back on a default."""
    produced = {name for line in handler.guarded for name in line.binds}
    return all(_is_idle(line, produced) for line in handler.actions)


def _is_idle(line: Statement, produced: set[str]) -> bool:
    if line.keyword in ("pass", "continue", "break", "import", "if", "else"):
        return True
    if step := flow.step_of(line):
        is_on_record = last_name(step.node) == "xfail"
        return (flow.skips(line) and not is_on_record) or only_logs(step) or bool(sleeps_in(line))
    match line.node:
        case cst.Return(value=value):
            given = Site(value, line) if value else None
            is_a_code = isinstance(value, cst.BaseString) and constant(given) != ""
            return given is None or (
                given.is_literal and not (is_a_code and not is_test(line.scope))
            )
        case cst.Assign(targets=targets, value=value):
            names = line.binds
            # In an item or an attribute, or as a code, the failure is on record.
            is_plain = all(type(it.target) is cst.Name for it in targets)
            is_default = is_plain and _is_empty(Site(value, line)) and names <= produced
            return is_default or all(_is_never_read(name, line.scope) for name in names)
    return line.does_nothing


def _is_empty(value: Site[Any]) -> bool:
    return value.is_literal and (not constant(value) or getattr(value.node, "elements", 1) == ())


def _is_never_read(name: str, function: Scope) -> bool:
    is_local = name.isidentifier() and not any(map(function.mentioning, SHARING))
    return is_local and not any(flow.uses_of(name, function))


def own_checks(handler: Handler) -> list[Check]:
    """The guarded checks, without the guards inside a helper that is called for its result."""
    return [it for it in checks_among(handler.guarded) if _is_own(it)]


def _is_own(check: Check) -> bool:
    if check.style is not Style.HELPER:
        return not check.only_narrows_a_type
    call = check.site
    function = helper_behind(call.at(call.node.func))
    if function and is_test(function):
        return False  # A runner by hand: pytest still runs that test itself.
    return call.is_dropped or last_name(call.node) in vocabulary.CHECKING


def always_fails(statements: Iterable[Statement]) -> bool:
    """Whether one of them raises, or is a tripwire."""
    return any(
        line.keyword == "raise" or any(it.style is Style.FAIL for it in checks_in(line))
        for line in statements
    )


def notes_of(line: Statement) -> frozenset[str]:
    """The variables that it assigns or appends to."""
    step = flow.step_of(line)
    return line.reads if step and last_name(step.node) == "append" else line.binds
