"""Put a call of the probe before each statement of the tests.

Finding the checks among all statements would take longer than running the tests. So every
statement reports that it ran, and only those that turn out to matter are analysed.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import libcst as cst

from reactlint.analysis.assertions import Check, Style, check_at, checks_in
from reactlint.prove.instrumenting import Wrapping, wrapped
from reactlint.prove.probe.events import CHECKS
from reactlint.prove.suite import functions_in
from reactlint.prove.trials import Function
from reactlint.syntax.site import Site
from reactlint.syntax.tree import Module, Scope, Statement

_SIMPLE_STATEMENTS = ("", "assert", "raise", "return", "break", "continue", "import", "from")
_BEFORE_EXPRESSION = re.compile(r"if|while|.*?\bin\b", re.DOTALL)
# The items may stand in parentheses, and `or` cannot come before `yield` or an assignment.
_BEFORE_FIRST_ITEM = re.compile(r"(?!.*(?:\byield\b|:=))(?:async\W+)?with[\s\\(]*", re.DOTALL)


class Point(NamedTuple):
    """A place in a test that reports when it is reached."""

    number: int
    statement: Statement
    call: Site[cst.Call] | None = None
    """The call in a lambda that it stands before, if it does not stand before the statement."""

    @property
    def check(self) -> Check | None:
        """Return the check made here. A guard such as `pytest.fail()` does not count."""
        if self.statement.keyword in ("if", "while", "for"):
            return None
        checks = [check_at(self.call)] if self.call else checks_in(self.statement)
        return next((check for check in checks if check and check.style is not Style.FAIL), None)


class Points:
    def __init__(self, modules: Iterable[Module]) -> None:
        self.tests: dict[Function, Scope] = {}
        self.of_test: dict[Scope, list[Point]] = {}
        """The points of each test in source order, with those of its nested functions."""
        self.sources: dict[str, str] = {}
        """The instrumented text of each file."""
        self._count = 0
        for module in modules:
            wrappings: list[Wrapping] = []
            for key, test in functions_in(module, only_tests=True).items():
                self.tests[key], self.of_test[test] = test, []
                for statement in statements_of(test):
                    wrappings += self._instrument(statement, self.of_test[test])
            if wrappings:
                self.sources[module.path] = wrapped(module.text, wrappings)

    def _instrument(self, statement: Statement, points: list[Point]) -> Iterator[Wrapping]:
        def reach(call: Site[cst.Call] | None = None) -> str:
            points.append(Point(self._count, statement, call))
            self._count += 1
            return f"{CHECKS}.reach({points[-1].number})"

        keyword, code = statement.keyword, statement.code
        if statement.scope.is_class or statement.does_nothing:
            return
        if keyword in _SIMPLE_STATEMENTS:
            yield Wrapping(statement.start, statement.end, f"{reach()}; ")
        elif keyword in ("if", "while", "for") and (head := _BEFORE_EXPRESSION.match(code)):
            yield Wrapping(statement.start + head.end(), statement.end - 1, f" {reach()} or (", ")")
        elif keyword == "with" and (head := _BEFORE_FIRST_ITEM.match(code)):
            yield Wrapping(statement.start + head.end(), statement.end, f" {reach()} or ")
        if "lambda" in code and "assert" in code and keyword in _SIMPLE_STATEMENTS:
            for call in Site.of(statement).find(cst.Call):
                if call.in_lambda and check_at(call):
                    yield Wrapping(*call.offsets, f"({reach(call)} or (", "))")


def statements_of(function: Scope) -> Iterator[Statement]:
    """Yield the function's statements in source order, with those of what it defines."""
    for statement in function.statements:
        yield statement
        if statement.defines:
            yield from statements_of(statement.defines)


def blocks_around(statement: Statement, test: Scope) -> list[Statement]:
    """Return the headers between a test's `def` and one of its statements, outermost first."""
    blocks, parent = [], statement.parent
    while parent and parent is not test.header:
        blocks.append(parent)
        parent = parent.parent
    return blocks[::-1]
