"""Decide which checks are worth forcing, and find what swallowed a forced failure."""

import os
from collections.abc import Iterator
from typing import Any

from reactlint.analysis import flow
from reactlint.analysis.assertions import RAISES, Check, can_fail
from reactlint.analysis.handlers import Handler, handlers_around
from reactlint.authoring.rule import Fault
from reactlint.inference.marks import decorator_names
from reactlint.prove.checks.sites import Point, blocks_around
from reactlint.prove.suite import Suite
from reactlint.prove.trials import Place
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import Site
from reactlint.syntax.tree import Scope, Statement

# Context managers and decorators that let every error through. Skipping them only saves time.
_TRANSPARENT = frozenset(
    """patch object dict multiple open subTest catch_warnings assertLogs assertNoLogs assertWarns
    warns at_level TemporaryDirectory NamedTemporaryFile freeze_time override_settings parametrize
    asyncio anyio trio skip skipif skipIf skipUnless usefixtures filterwarnings timeout""".split()
)
# The modules of the standard library in which the failure of a thread, job or callback ends.
_RUNNERS = ("threading.py", "thread.py", "events.py", "_base.py", "tasks.py")
_FAILURE_NAMES = ("AssertionError", "failureException", "Failed", "fail.Exception")
_RECORD_AND_ASSERT = "record the values here, and assert on them in the test's own body"


def may_be_swallowed(point: Point, test: Scope) -> bool:
    """Return False if a failure at this point certainly leaves the test function."""
    if point.call or point.statement.scope is not test or _has_unknown_decorator(test):
        return True
    return any(map(_may_swallow, blocks_around(point.statement, test)))


def _has_unknown_decorator(test: Scope) -> bool:
    wrappers = [decorator for decorator in test.decorators if ".mark." not in decorator.code]
    return bool(wrappers) and not decorator_names(test) <= _TRANSPARENT


def _may_swallow(block: Statement) -> bool:
    if block.keyword == "with":
        return any(last_name(item.node) not in _TRANSPARENT for item in flow.with_items(block))
    return block.keyword == "try"


def fault_for_survivor(
    point: Point, check: Check, test: Scope, path: list[Place], suite: Suite
) -> Fault | None:
    """Return what to report for a check that survived, or None if the test means it to.

    `path` is the failure's traceback. Its first frame is the one in which it was caught.
    """
    # `assertRaises` clears the traceback. A check in the test's body must have ended there.
    in_the_body = point.statement if point.statement.scope is test else None
    last = _last_statement(path, check, suite) if path else in_the_body
    catcher = next(_catchers(last, check), None) if last else None
    at: Statement | Site[Any] = point.call or point.statement
    message = "this check cannot fail: it was forced to, and the test still passed"
    if last is None or not (path or catcher):
        return Fault(at, message, _RECORD_AND_ASSERT, "forced to fail")
    is_in_test = bool(test.header and test.header.contains(last))
    if catcher and is_in_test and _is_meant_to_catch(catcher, last, point, test):
        return None
    if os.path.basename(last.module.path) in _RUNNERS and not suite.is_in_project(last.module.path):
        advice = f"nothing reads the result of the thread, task or callback; {_RECORD_AND_ASSERT}"
        return Fault(at, message, advice, "forced to fail")
    if catcher is None:
        advice = f"nothing reads the result of this task; await it, or {_RECORD_AND_ASSERT}"
        header = last.scope.header if last.scope.is_async else None
        related = {header: "the failure ends this task"} if header else {}
        return Fault(
            at, message, advice if header else _RECORD_AND_ASSERT, "forced to fail", related
        )
    place = catcher.at if isinstance(catcher, Handler) else catcher
    advice = _RECORD_AND_ASSERT
    if last.scope is point.statement.scope:
        advice = "move the check out of this block"
    elif is_in_test:
        advice = f"catch only the error that the test expects, or {_RECORD_AND_ASSERT}"
    return Fault(at, message, advice, "forced to fail", {place: "the failure is swallowed here"})


def _last_statement(path: list[Place], check: Check, suite: Suite) -> Statement | None:
    """Return the last statement that the failure left before it was caught."""
    last = suite.statement_at(*path[0])
    # A context manager's generator may raise over the failure, so its `with` block is the cause.
    if last and last.scope.yields and path[1:] and not any(_catchers(last, check)):
        return suite.statement_at(*path[1])
    return last


def _catchers(statement: Statement, check: Check) -> Iterator[Handler | Statement]:
    """Yield what may have caught the failure, likeliest first: handlers, and `with` blocks."""
    blocks = [block for block in statement.ancestors() if block.keyword == "with"]
    yield from (block for block in blocks if _expects_an_error(block))
    yield from (handler for handler in handlers_around(statement) if handler.catches(check))
    yield from filter(_may_swallow, blocks)
    if _expects_an_error(statement):  # As in `self.assertRaises(Exception, callback)`.
        yield statement


def _expects_an_error(statement: Statement) -> bool:
    return any(word in statement.code for word in RAISES)


def _is_meant_to_catch(
    catcher: Handler | Statement, failing: Statement, point: Point, test: Scope
) -> bool:
    """Return True if the test expects the check to fail, or can still fail after it does."""
    if isinstance(catcher, Statement):
        is_the_raising_step = failing is point.statement and catcher.body[-1:] == [failing]
        names_a_failure = any(name in catcher.code for name in _FAILURE_NAMES)
        return _expects_an_error(catcher) and (
            names_a_failure or (is_the_raising_step and failing.keyword != "assert")
        )
    if not catcher.catches_checks and not _is_retried(catcher):
        return False
    if can_fail([*catcher.actions, *catcher.otherwise]):
        return True
    later = [
        statement for statement in test.statements if statement.start > catcher.guard.block_end
    ]
    return _is_retried(catcher) and can_fail(later)


def _is_retried(handler: Handler) -> bool:
    """Return True if the guarded block stands in a loop, and leaves it on success."""
    is_in_loop = any(block.keyword in ("for", "while") for block in handler.guard.ancestors())
    steps = [*handler.guarded, *handler.otherwise]
    return is_in_loop and any(step.keyword in ("break", "return") for step in steps)
