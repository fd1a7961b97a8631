"""Decide whether a check that never ran was meant to, and say why it did not."""

from reactlint.analysis import flow
from reactlint.analysis.assertions import RAISES, can_fail
from reactlint.analysis.effects import recorded_in
from reactlint.analysis.handlers import Handler
from reactlint.authoring.rule import Fault
from reactlint.prove.checks.sites import Point, blocks_around, statements_of
from reactlint.syntax.tree import Scope, Statement

_BRANCHES = ("if", "elif", "else", "except", "match", "case", "while")
_JUMPS = ("return", "break", "continue")


class Unreached:
    """The points of one test, and which of them ran."""

    def __init__(self, test: Scope, points: list[Point], ran: set[int]) -> None:
        self._test, self._points = test, points
        self._ran = [point for point in points if point.number in ran]
        self._missed = [point for point in points if point.number not in ran]

    def first_fault(self) -> tuple[Point, Fault] | None:
        """Return the first check that never ran and was meant to, with what to report."""
        if self._test.mentioning("getsource"):  # Its functions run as text, in another process.
            return None
        faults = [(point, fault) for point in self._missed if (fault := self._fault_at(point))]
        if len(faults) < 2:
            return faults[0] if faults else None
        point, fault = faults[0]
        others = f"{len(faults) - 1} more in this test" if len(faults) > 2 else "one more"
        return point, fault._replace(message=f"{fault.message} (and {others})")

    def _fault_at(self, point: Point) -> Fault | None:
        statement, check = point.statement, point.check
        if check is None:
            return None
        cause = self._cause_of(point)
        if cause is None:
            return None
        reason, advice, place, label = cause
        related = {place: label} if place and place is not statement else {}
        at = point.call or statement
        return Fault(at, f"this check never ran: {reason}", advice, "never ran", related)

    def _cause_of(self, point: Point) -> tuple[str, str, Statement | None, str] | None:
        """Return the reason, the advice, and a labelled place; or None if it is by design."""
        statement, blocks = point.statement, blocks_around(point.statement, self._test)
        if not self._ran:
            advice = "make sure that the runner awaits or iterates the test function"
            return "the body of the test was never executed", advice, self._test.header, "this test"
        # The outermost block in which nothing ran is the one that kept the check from running.
        skipped = next((block for block in blocks if not self._has_run(block)), None)
        reached = blocks[: blocks.index(skipped)] if skipped else blocks
        if skipped and skipped.defines:
            return self._uncalled(blocks[blocks.index(skipped) :])
        if point.call and any(other.statement is statement for other in self._ran):
            return "its lambda was never called", _RECORD_AND_ASSERT, None, ""
        before = [other.statement for other in self._ran if other.statement.start < statement.start]
        if any(self._jumps_over(earlier, statement) for earlier in before):
            return None
        if skipped and skipped.keyword in _BRANCHES:
            return None
        return self._cut_short(statement, [*reached, *filter(None, [skipped])], skipped, before)

    def _uncalled(self, blocks: list[Statement]) -> tuple[str, str, Statement, str] | None:
        function = next(block.defines for block in blocks if block.keyword == "def")
        assert function and function.header
        if self._is_observed(function):
            return None
        return (
            f"`{function.name}` was never called",
            _RECORD_AND_ASSERT,
            function.header,
            "not called",
        )

    def _cut_short(
        self,
        statement: Statement,
        blocks: list[Statement],
        skipped: Statement | None,
        before: list[Statement],
    ) -> tuple[str, str, Statement | None, str] | None:
        """Return the cause for a check in an empty loop, or after a step that did not return."""
        last = next((each for each in reversed(before) if each.scope is statement.scope), None)
        if skipped and skipped.keyword == "for" and skipped in before:
            advice = "assert that the collection is not empty, or compare it as a whole"
            return "its loop had nothing to iterate over", advice, skipped, "no iterations"
        own_blocks = [block for block in blocks if block.scope is statement.scope]
        if any(block.keyword in _BRANCHES and not self._has_run(block) for block in own_blocks):
            return None
        for block in reversed(own_blocks):
            if block.keyword == "with" and any(word in block.code for word in RAISES):
                advice = "move the check below the block; only the raising call belongs inside"
                return "an earlier step raised the expected error", advice, last, "this raised"
            if handlers := list(Handler.of(block)):
                # A narrow handler, or one with checks of its own, is a branch like any other.
                if not all(each.is_broad and not can_fail(each.actions) for each in handlers):
                    return None
                advice = "remove the handler, so that the test fails when this step does"
                reason = "an earlier step raised, and the error was ignored"
                return reason, advice, handlers[0].guard, "this ignores the error"
        if last and last.keyword == "return":
            return "the function returns before it", "remove the `return`", last, "returns here"
        advice = "make the test wait until this code has finished, and let its errors through"
        return "the code before it did not finish", advice, last, "the last step that began"

    def _has_run(self, block: Statement) -> bool:
        return any(
            block.contains(point.statement) and point.statement is not block for point in self._ran
        )

    @staticmethod
    def _jumps_over(jump: Statement, statement: Statement) -> bool:
        """Return True for a conditional jump that makes the statement part of a branch."""
        if jump.keyword not in _JUMPS or jump.scope is not statement.scope:
            return False
        blocks = list(jump.ancestors())
        loop = next((block for block in blocks if block.keyword in ("for", "while")), None)
        is_in_reach = jump.keyword == "return" or (loop is not None and loop.contains(statement))
        return is_in_reach and any(block.keyword in (*_BRANCHES, "try") for block in blocks)

    def _is_observed(self, function: Scope) -> bool:
        """Return True if the test checked a variable that the function writes.

        Such a test has passed by asserting that the function was not called.
        """
        statements = list(statements_of(function))
        written = frozenset[str]().union(*map(recorded_in, statements))
        plain_names = {name for each in statements for name in flow.rebound_by(each)}
        shared = {
            name.strip()
            for each in statements
            if each.keyword == "nonlocal"
            for name in each.code.removeprefix("nonlocal").split(",")
        }
        written -= {name for name in plain_names - shared if "." not in name}
        # A fake's `self.calls` is read by the test as `fake.calls`.
        words = {name.rpartition(".")[2] for name in written} - {"self"}
        return any(
            point.check
            for point in self._ran
            if not words.isdisjoint(point.statement.code.translate(_SPACES).split())
        )


_SPACES = str.maketrans(dict.fromkeys("()[]{}.,=!<>:", " "))
_RECORD_AND_ASSERT = "record the arguments in a list, and assert on that list after the call"
