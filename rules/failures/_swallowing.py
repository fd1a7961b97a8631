"""Whether a handler throws an error away, and whether anything would show that it had."""

from itertools import islice
from typing import Any

import libcst as cst

from reactlint.api import (
    Handler,
    Relation,
    Role,
    Scope,
    Site,
    Statement,
    Style,
    arguments,
    calls_in,
    can_fail,
    checks_among,
    checks_in,
    claims_among,
    confirms_something,
    constant,
    flow,
    in_test_flow,
    is_deadline,
    is_shared,
    last_name,
    only_logs,
    poll_at,
    role_of,
    sleeps_in,
    vocabulary,
)


def discards_the_error(handler: Handler) -> bool:
    """It only passes, logs, sleeps, skips, or falls back on a default."""
    produced = {name for line in handler.guarded for name in line.binds}
    return all(_is_idle(line, produced) for line in handler.actions)


def _is_idle(line: Statement, produced: set[str]) -> bool:
    if line.keyword in ("pass", "continue", "break", "import", "if", "else"):
        return True
    if step := flow.step_of(line):
        return flow.skips(line) or only_logs(step) or bool(sleeps_in(line))
    match line.node:
        case cst.Return(value=value):
            return value is None or Site(value, line).is_literal
        case cst.Assign(value=value):
            names = line.binds
            is_default = Site(value, line).is_literal and names <= produced
            return is_default or all(_is_never_read(name, line.scope) for name in names)
    return line.does_nothing


def _is_never_read(name: str, function: Scope) -> bool:
    is_local = name.isidentifier() and not any(map(function.mentioning, ("nonlocal", "global")))
    return is_local and not any(flow.uses_of(name, function))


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
    if (loop := flow.enclosing_loop(guard)) and (poll := poll_at(loop)):
        around = [line for line in loop.inside() if not guard.contains(line)]
        is_endless = poll.has_no_condition and not any(
            it.keyword in ("break", "return") for it in around
        )
        if is_endless or can_fail(around) or can_fail(flow.after(loop)):
            return True
    if any(isinstance(_returned(line), bool) for line in handler.actions):
        return role_of(guard.scope) is not Role.TEST  # A predicate: its caller has the verdict.
    if any(line.keyword in ("return", "continue") or flow.skips(line) for line in handler.actions):
        return False  # What follows is not reached.
    results = {name for line in handler.guarded for name in line.binds}
    assignments = (it for it in handler.actions if type(it.node) is cst.Assign)
    defaults = [Site(it.node.value, it).shape for it in assignments]
    judged = [line for line in later if line.mentions(results)]
    return any(
        not it.says_nothing_is_there
        and not (it.other and it.relation is Relation.EQUAL and it.other.shape in defaults)
        for it in claims_among(judged)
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
    noted = frozenset[str]().union(*map(_notes, (*handler.actions, *handler.guarded, *others)))
    return not _always_fails(later) and not any(
        it.statement.mentions(noted) for it in checks_among(later)
    )


def _ends_in_tidying(guarded: list[Statement]) -> bool:
    names = [last_name(calls[0].node) for line in guarded if (calls := calls_in(line))]
    return bool(names) and names[-1] in vocabulary.TIDYING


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
    if any(not check.only_narrows_a_type for check in checks_among(body)):
        return step
    skips = any(flow.skips(line) for line in handler.actions)
    if role is not Role.TEST:
        return step if not skips and _is_reading_helper(guard.scope, step) else None
    if skips:
        return (
            None
            if any(it.at(it.node.func).path in vocabulary.PROBING for it in calls_in(step)[:1])
            else step
        )
    if step.binds:
        # Leaving early may only mean that the test's own reference cannot do it either.
        leaves = any(line.keyword == "return" for line in handler.actions)
        return step if not leaves or _reads(step) else None
    # The test may expect trouble here, and judge what it leaves behind.
    later = list(flow.after(guard))
    only_waits = not handler.is_broad or any(map(is_deadline, calls_in(step)))
    return None if confirms_something(later) or (only_waits and can_fail(later)) else step


def _does_something(line: Statement) -> bool:
    acts = any(not only_logs(call) for call in calls_in(line)) or line.awaits
    return acts and not line.defines and not sleeps_in(line)


def _is_reading_helper(helper: Scope, step: Statement) -> bool:
    is_fake = helper.parent and helper.parent.is_class and not is_shared(helper)
    if is_fake or helper.name in vocabulary.TIDYING or helper.name in vocabulary.PROBING:
        return False
    return (step.keyword == "return" or bool(step.binds)) and _reads(step)


def _reads(step: Statement) -> bool:
    return step.awaits or any(last_name(it.node) in vocabulary.READING for it in calls_in(step))


def _is_best_effort(step: Statement) -> bool:
    return any(last_name(call.node) in vocabulary.TIDYING for call in calls_in(step))


def _joins_cancelled_work(guard: Statement) -> bool:
    names = frozenset[str]().union(*(line.reads for line in guard.inside()))
    is_join = all(map(_only_joins, guard.body))
    return any(
        (_cancels(line) and (is_join or line.mentions(names)))
        or (is_join and _is_best_effort(line))
        for line in islice(flow.before(guard), 6)
    )


def _cancels(line: Statement) -> bool:
    return any(last_name(call.node) == "cancel" for call in calls_in(line))


def _only_joins(line: Statement) -> bool:
    """`await task`, or the same through `wait_for`, `gather` or `wait`."""
    if type(line.node) is not cst.Expr or type(line.node.value) is not cst.Await:
        return False
    awaited: Site[Any] = Site(line.node.value.expression, line)
    if type(awaited.node) is cst.Call and last_name(awaited.node) in ("wait_for", "gather", "wait"):
        return any(it.path for it in arguments(awaited)[:1])
    return bool(awaited.path)


def _notes(line: Statement) -> frozenset[str]:
    """The variables that it assigns or appends to."""
    step = flow.step_of(line)
    return line.reads if step and last_name(step.node) == "append" else line.binds


def _returned(line: Statement) -> object:
    value = line.node.value if line.keyword == "return" else None
    return constant(Site(value, line)) if value else None
