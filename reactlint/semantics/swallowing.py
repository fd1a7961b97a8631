"""Whether a handler throws an error away, and whether anything would show that it had."""

import re
from itertools import islice

import libcst as cst

from reactlint.semantics import flow
from reactlint.semantics.checks import Style, can_fail, checks_among, checks_in, only_narrows_a_type
from reactlint.semantics.claims import claims_among, confirms_something, is_literal
from reactlint.semantics.handlers import Handler, only_logs
from reactlint.semantics.naming import name_parts
from reactlint.semantics.roles import Role, in_test_flow, is_test_class, is_tidying, role_of
from reactlint.semantics.waits import sleeps_in
from reactlint.syntax.site import calls_in, last_name
from reactlint.syntax.tree import Statement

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
    if line.keyword in ("pass", "continue", "break", "import", "if", "else") or not line.code.strip(
        '".'
    ):
        return True
    if step := flow.step_of(line):
        return (
            only_logs(step)
            or last_name(step.node) in ("skip", "skipTest", "xfail")
            or bool(sleeps_in(line))
        )
    node = line.tree.root
    if isinstance(node, cst.Return):
        return node.value is None or is_literal(line.site.at(node.value))
    is_default = isinstance(node, cst.Assign) and is_literal(line.site.at(node.value))
    if is_default and flow.assigned_names(line) <= produced:
        return True
    # A record that nothing reads.
    names = flow.assigned_names(line)
    return (
        is_default
        and not any(
            flow.shares_variable(it, names)
            for it in line.scope.statements
            if it is not line and not flow.assigned_names(it) >= names
        )
        and not line.scope.mentioning("nonlocal")
        and all(name.isidentifier() for name in names)
    )


def is_made_up_for(handler: Handler) -> bool:
    """Whether the test would still fail: on `else`, at the end of its retries, or on the result."""
    guard = handler.guard
    if any(
        it.keyword == "else" and can_fail(it.inside()) and _always_fails(list(it.inside()))
        for it in guard.clauses()
    ):
        return True
    later = list(flow.after(guard))
    leaves = any(
        line.keyword in ("return", "break", "continue")
        for line in (*handler.actions, *handler.guarded)
    )
    if leaves and _always_fails(later):
        return True
    if (loop := flow.enclosing_loop(guard)) and _is_retry(loop, handler):
        around = [line for line in loop.inside() if not guard.contains(line)]
        is_endless = re.fullmatch(r"while (True|1):", loop.code) and not any(
            it.keyword in ("break", "return") for it in around
        )
        if is_endless or can_fail(around) or can_fail(flow.after(loop)):
            return True
    if any(line.code in ("return False", "return True") for line in handler.actions):
        return role_of(guard.scope) is not Role.TEST  # A predicate: its caller has the verdict.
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


def _is_retry(loop: Statement, handler: Handler) -> bool:
    return loop.keyword == "while" or any(
        line.keyword in ("break", "return") for line in loop.inside()
    )


def is_only_judge(handler: Handler) -> bool:
    """The handler asserts on the error, and nothing fails if there is none."""
    guard = handler.guard
    checks = list(checks_among(handler.actions))
    if not checks or not in_test_flow(guard) or flow.enclosing_loop(guard):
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
    scope = guard.scope
    if (
        not in_test_flow(guard)
        or role_of(scope) is Role.SET_UP
        or is_tidying(scope.name)
        and role_of(scope) is not Role.TEST
    ):
        return None
    if _always_fails(body) or any(line.keyword in ("import", "from") for line in body):
        return None
    steps = [
        it
        for it in body
        if not it.defines and (calls_in(it) or "await " in it.code) and not sleeps_in(it)
    ]
    steps = [
        it
        for it in steps
        if not all(only_logs(call) for call in calls_in(it)) or "await " in it.code
    ]
    if not steps or all(map(_is_best_effort, steps)) or _joins_cancelled_work(guard):
        return None
    skips_checks = any(not only_narrows_a_type(it) for it in checks_among(body))
    is_looped = flow.enclosing_loop(guard) or any(line.keyword in flow.LOOPS for line in body)
    if is_looped and not (
        skips_checks
        and not flow.enclosing_loop(guard)
        and not any(it.keyword in flow.LOOPS for it in body)
    ):
        return None
    skips = any("skip" in line.code for line in handler.actions)
    if role_of(scope) is not Role.TEST:
        is_fake = (
            scope.parent is not None and scope.parent.is_class and not is_test_class(scope.parent)
        )
        is_probe = skips or not _PROBING_WORDS.isdisjoint(name_parts(scope.name))
        if not skips_checks and (is_fake or is_probe or not _reads(steps[-1])):
            return None
    elif skips and all(
        not _PROBING_WORDS.isdisjoint(name_parts(it.code.partition("(")[0])) for it in steps[-1:]
    ):
        return None
    is_read = bool(flow.assigned_names(steps[-1])) or steps[-1].keyword == "return"
    if not skips_checks and not skips and not is_read and confirms_something(flow.after(guard)):
        return None  # The test expects trouble here, and judges what it leaves behind.
    return steps[-1]


def _reads(step: Statement) -> bool:
    gives_result = step.keyword == "return" or bool(flow.assigned_names(step))
    names = [last_name(call.node) for call in calls_in(step)]
    is_named_so = any(not _READING_WORDS.isdisjoint(name_parts(name)) for name in names)
    return gives_result and ("await " in step.code or is_named_so)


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
