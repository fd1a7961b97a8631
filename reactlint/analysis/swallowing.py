"""Whether a handler throws an error away, and whether anything would show that it had."""

import re
from itertools import islice

import libcst as cst

from reactlint.analysis import flow
from reactlint.analysis.assertions import (
    Style,
    can_fail,
    checks_among,
    checks_in,
    only_narrows_a_type,
)
from reactlint.analysis.claims import claims_among, confirms_something, is_literal
from reactlint.analysis.handlers import Handler, only_logs
from reactlint.analysis.roles import Role, in_test_flow, is_test_class, is_tidying, role_of
from reactlint.analysis.waits import is_poll, sleeps_in
from reactlint.inference.naming import name_parts
from reactlint.syntax.bindings import bindings
from reactlint.syntax.site import calls_in, last_name
from reactlint.syntax.tree import Scope, Statement

_PROBING_WORDS = frozenset(
    """available can connect detect has import installed is ping probe reachable running supported
    supports try version""".split()
)
_READING_WORDS = frozenset(
    "fetch find get load next query read receive recv result search wait".split()
)


def discards_the_error(handler: Handler) -> bool:
    """It only passes, logs, sleeps, skips, or falls back on a default."""
    produced = {name for line in handler.guarded for name in flow.assigned_names(line)}
    return all(_is_idle(line, produced) for line in handler.actions)


def _is_idle(line: Statement, produced: set[str]) -> bool:
    if line.keyword in ("pass", "continue", "break", "import", "if", "else"):
        return True
    if step := flow.step_of(line):
        skips = last_name(step.node) in ("skip", "skipTest", "xfail")
        return skips or only_logs(step) or bool(sleeps_in(line))
    match line.tree.root:
        case cst.Return(value=value):
            return value is None or is_literal(line.site.at(value))
        case cst.Assign(value=value):
            names = flow.assigned_names(line)
            is_default = is_literal(line.site.at(value)) and names <= produced
            return is_default or all(_is_never_read(name, line.scope) for name in names)
    return not line.code.strip('".')


def _is_never_read(name: str, function: Scope) -> bool:
    is_local = name.isidentifier() and not any(map(function.mentioning, ("nonlocal", "global")))
    return is_local and name in bindings(function) and not any(flow.uses_of(name, function))


def is_made_up_for(handler: Handler) -> bool:
    """Whether the test would still fail: on `else`, at the end of its retries, or on the result."""
    guard = handler.guard
    if any(it.keyword == "else" and _always_fails(list(it.inside())) for it in guard.clauses()):
        return True
    later = list(flow.after(guard))
    leaves = any(
        line.keyword in ("return", "break", "continue")
        for line in (*handler.actions, *handler.guarded)
    )
    if leaves and _always_fails(later):
        return True
    if (loop := flow.enclosing_loop(guard)) and is_poll(loop):
        around = [line for line in loop.inside() if not guard.contains(line)]
        is_endless = re.fullmatch(r"while (True|1):", loop.code) and not any(
            it.keyword in ("break", "return") for it in around
        )
        if is_endless or can_fail(around) or can_fail(flow.after(loop)):
            return True
    if any(line.code in ("return False", "return True") for line in handler.actions):
        return role_of(guard.scope) is not Role.TEST  # A predicate: its caller has the verdict.
    if any(
        line.keyword in ("return", "continue") or "skip" in line.code for line in handler.actions
    ):
        return False  # What follows is not reached.
    results = {name for line in handler.guarded for name in flow.assigned_names(line)}
    defaults = {line.text.replace(" = ", " == ") for line in handler.actions}
    judged = [line for line in later if flow.shares_variable(line, results)]
    return any(
        not it.says_nothing_is_there and it.text not in defaults for it in claims_among(judged)
    )


def _always_fails(statements: list[Statement]) -> bool:
    return any(
        line.keyword == "raise" or any(it.style is Style.FAIL for it in checks_in(line))
        for line in statements
    )


def is_only_judge(handler: Handler) -> bool:
    """The handler asserts on the error, and nothing fails if there is none."""
    guard = handler.guard
    checks = [it for it in checks_among(handler.actions) if it.statement.keyword != "return"]
    if (
        not checks
        or "ImportError" in handler.caught
        or not in_test_flow(guard)
        or flow.enclosing_loop(guard)
    ):
        return False
    if _always_fails(list(handler.actions)) or handler.catches_timeouts:
        return False
    others = [
        line for clause in guard.clauses() if clause.keyword == "else" for line in clause.inside()
    ]
    if (
        can_fail(handler.guarded)
        or can_fail(others)
        or any(it.keyword == "return" for it in (*handler.guarded, *others))
    ):
        return False
    if _ends_in_tidying(handler.guarded):
        return False
    later = list(flow.after(guard))
    noted = {
        name
        for line in (*handler.actions, *handler.guarded, *others)
        for name in flow.variables(line.code.partition("=")[0])
        if flow.assigned_names(line) or ".append(" in line.code
    }
    return not _always_fails(later) and not any(
        flow.shares_variable(it.statement, noted) for it in checks_among(later)
    )


def _ends_in_tidying(guarded: list[Statement]) -> bool:
    names = [last_name(calls[0].node) for line in guarded if (calls := calls_in(line))]
    return bool(names) and is_tidying(names[-1])


def step_under_test(handler: Handler) -> Statement | None:
    """The guarded step, unless it is cleanup, a drain, a probe, or expected to fail."""
    guard, body = handler.guard, handler.guarded
    role = role_of(guard.scope)
    if not in_test_flow(guard) or role is Role.SET_UP or _always_fails(body):
        return None
    steps = [line for line in body if _does_something(line)]
    if not steps or all(map(_is_best_effort, steps)) or _joins_cancelled_work(guard):
        return None
    is_drain = flow.enclosing_loop(guard) or any(line.keyword in flow.LOOPS for line in body)
    if is_drain or any(line.keyword in ("import", "from") for line in body):
        return None
    step = steps[-1]
    if any(not only_narrows_a_type(check) for check in checks_among(body)):
        return step
    skips = any("skip" in line.code for line in handler.actions)
    if role is not Role.TEST:
        return step if not skips and _is_reading_helper(guard.scope, step) else None
    if skips:
        return step if _PROBING_WORDS.isdisjoint(name_parts(step.code.partition("(")[0])) else None
    if flow.assigned_names(step):
        # Leaving early may only mean that the test's own reference cannot do it either.
        leaves = any(line.keyword == "return" for line in handler.actions)
        return step if not leaves or _reads(step) else None
    # The test may expect trouble here, and judge what it leaves behind.
    later = list(flow.after(guard))
    only_waits = not handler.is_broad or "wait_for(" in step.code
    return None if confirms_something(later) or (only_waits and can_fail(later)) else step


def _does_something(line: Statement) -> bool:
    acts = any(not only_logs(call) for call in calls_in(line)) or "await " in line.code
    return acts and not line.defines and not sleeps_in(line)


def _is_reading_helper(helper: Scope, step: Statement) -> bool:
    is_fake = helper.parent and helper.parent.is_class and not is_test_class(helper.parent)
    if is_fake or is_tidying(helper.name) or not _PROBING_WORDS.isdisjoint(name_parts(helper.name)):
        return False
    return (step.keyword == "return" or bool(flow.assigned_names(step))) and _reads(step)


def _reads(step: Statement) -> bool:
    words = {word for call in calls_in(step) for word in name_parts(last_name(call.node))}
    return "await " in step.code or not words.isdisjoint(_READING_WORDS)


def _is_best_effort(step: Statement) -> bool:
    return any(is_tidying(last_name(call.node)) for call in calls_in(step))


def _joins_cancelled_work(guard: Statement) -> bool:
    names = {name for line in guard.inside() for name in flow.variables(line.code)}
    recent = islice(flow.before(guard), 6)
    is_join = all(
        re.match(r"await ([\w.]+$|[\w.]*(wait_for|gather|wait)\(\*?[\w.]+[,)])", it.code)
        for it in guard.body
    )
    return any(
        (".cancel(" in line.code and (is_join or flow.shares_variable(line, names)))
        or (is_join and _is_best_effort(line))
        for line in recent
    )
