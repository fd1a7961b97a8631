"""Decide whether a check that never ran was meant to, and say why it did not."""

import re
from typing import NamedTuple

from reactlint.analysis import flow
from reactlint.analysis.assertions import RAISES, can_fail
from reactlint.analysis.effects import recorded_in
from reactlint.analysis.handlers import Handler
from reactlint.authoring.rule import Fault
from reactlint.inference import called_name
from reactlint.prove.checks.sites import Point, blocks_around, statements_of
from reactlint.syntax.nodes import last_name
from reactlint.syntax.site import calls_in
from reactlint.syntax.tree import Scope, Statement

_BRANCHES = ("if", "elif", "else", "except", "match", "case", "while")
_JUMPS = ("return", "break", "continue")
_SKIPS = ("pytest.skip", "pytest.importorskip", "pytest.xfail", "unittest.SkipTest")
_RECORD_AND_ASSERT = "record the arguments in a list, and assert on that list after the call"


class _Cause(NamedTuple):
    reason: str
    advice: str
    place: Statement | None = None
    label: str = ""


class Unreached:
    """The points of one test, and which of them ran."""

    def __init__(self, test: Scope, points: list[Point], ran: set[int]) -> None:
        self._test = test
        self._ran = [point for point in points if point.number in ran]
        self._missed = [point for point in points if point.number not in ran]

    def first_fault(self) -> tuple[Point, Fault] | None:
        """Return the first check that never ran and was meant to, with what to report."""
        if self._test.mentioning("getsource"):  # Its functions run as text, in another process.
            return None
        checks = (point for point in self._missed if point.check)
        dead = [(point, cause) for point in checks if (cause := self._cause_of(point))]
        if not dead:
            return None
        point, cause = dead[0]
        others = f" (and {len(dead) - 1} more in this test)" if len(dead) > 1 else ""
        message = f"this check never ran: {cause.reason}{others}"
        related = {cause.place: cause.label} if cause.place else {}
        at = point.call or point.statement
        return point, Fault(at, message, cause.advice, "never ran", related)

    def _cause_of(self, point: Point) -> _Cause | None:
        """Return why the point was not reached, or None if that is by design."""
        statement, blocks = point.statement, blocks_around(point.statement, self._test)
        if not self._ran:
            advice = "make sure that the runner awaits or iterates the test function"
            return _Cause("the body of the test was never executed", advice)
        # The outermost block in which nothing ran is the one that kept the check from running.
        skipped = next((block for block in blocks if not self._has_run(block)), None)
        if skipped and skipped.defines:
            return self._uncalled(blocks[blocks.index(skipped) :])
        if point.call and any(other.statement is statement for other in self._ran):
            return _Cause("its lambda was never called", _RECORD_AND_ASSERT)
        before = [other.statement for other in self._ran if other.statement.start < statement.start]
        if any(_jumps_over(earlier, statement) for earlier in before):
            return None
        if skipped and skipped.keyword in _BRANCHES:
            return None
        if skipped and skipped.keyword == "for" and skipped in before:
            advice = "assert that the collection is not empty, or compare it as a whole"
            return _Cause("its loop had nothing to iterate over", advice, skipped, "no iterations")
        last = next(
            (candidate for candidate in reversed(before) if candidate.scope is statement.scope),
            None,
        )
        around = blocks[: blocks.index(skipped) + 1] if skipped else blocks
        return _cut_short(statement, around, last)

    def _has_run(self, block: Statement) -> bool:
        return any(
            block.contains(point.statement) and point.statement is not block for point in self._ran
        )

    def _uncalled(self, blocks: list[Statement]) -> _Cause | None:
        """Return the cause for a check in a function or class of which nothing ran."""
        function = next(block.defines for block in blocks if block.keyword == "def")
        assert function
        if self._is_used_only_in_unreached_code(blocks[0]) or self._is_observed(function):
            return None
        is_lazy = function.is_async or bool(function.yields)
        reason = f"`{function.name}` was never {'started' if is_lazy else 'called'}"
        return _Cause(reason, _RECORD_AND_ASSERT, function.header, "defined here")

    def _is_used_only_in_unreached_code(self, definition: Statement) -> bool:
        """Return True if it is used, but only in code that is judged for itself."""

        def uses(points: list[Point]) -> bool:
            outside = (point for point in points if not definition.contains(point.statement))
            return any(not point.statement.reads.isdisjoint(definition.binds) for point in outside)

        return uses(self._missed) and not uses(self._ran)

    def _is_observed(self, function: Scope) -> bool:
        """Return True if the test checked a variable that the function writes.

        Such a test has passed by asserting that the function was not called.
        """
        statements = list(statements_of(function))
        written = {name for statement in statements for name in recorded_in(statement)}
        assigned = {name for statement in statements for name in flow.rebound_by(statement)}
        declarations = (statement for statement in statements if statement.keyword == "nonlocal")
        outer = {name for statement in declarations for name in _words_in(statement)}
        local = {name for name in assigned - outer if "." not in name}
        # A fake's `self.calls` is read by the test as `fake.calls`.
        words = {name.rpartition(".")[2] for name in written - local} - {"self"}
        return any(
            point.check for point in self._ran if not words.isdisjoint(_words_in(point.statement))
        )


def _words_in(statement: Statement) -> list[str]:
    return re.findall(r"\w+", statement.code)


def _jumps_over(jump: Statement, statement: Statement) -> bool:
    """Return True for a conditional jump that makes the statement part of a branch."""
    if jump.keyword not in _JUMPS or jump.scope is not statement.scope:
        return False
    loop = flow.enclosing_loop(jump)
    is_in_reach = jump.keyword == "return" or (loop is not None and loop.contains(statement))
    return is_in_reach and any(block.keyword in (*_BRANCHES, "try") for block in jump.ancestors())


def _cut_short(check: Statement, blocks: list[Statement], last: Statement | None) -> _Cause | None:
    """Return the cause for a check inside these blocks, where `last` was the last step to begin."""
    calls = calls_in(last) if last else ()
    if any(called_name(call) in _SKIPS or last_name(call.node) == "skipTest" for call in calls):
        return None  # A subtest was skipped.
    for block in reversed(blocks):
        if block.defines:
            break
        if block.keyword == "with" and any(word in block.code for word in RAISES):
            advice = "move the check below the block; only the raising call belongs inside"
            if last and last.binds & check.reads:
                advice = "a call that raises has no result; check the error, or delete the check"
            reason = "an earlier step raised, which ended the block"
            return _Cause(reason, advice, last, "this raised")
        if handlers := list(Handler.of(block)):
            # A narrow handler, or one with checks of its own, is a branch like any other.
            if not all(handler.is_broad and not can_fail(handler.actions) for handler in handlers):
                return None
            advice = "remove the handler, so that the test fails when this step does"
            reason = "an earlier step raised, and the error was ignored"
            return _Cause(reason, advice, last, "this raised")
    if last and last.keyword == "return":
        advice = "remove the `return`, or mark the test as skipped"
        return _Cause("the function returns before it", advice, last, "returns here")
    advice = "make the test wait until this code has finished, and let its errors through"
    return _Cause("the code before it did not finish", advice, last, "the last step that began")
