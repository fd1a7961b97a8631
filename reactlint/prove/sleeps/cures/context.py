"""What is known of the tests when a cure is proposed."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property

from reactlint.analysis.sleeps import Sleep
from reactlint.base.findings import shown_path
from reactlint.inference.collection import is_test
from reactlint.prove.routes import names_that_reach
from reactlint.prove.runner import Pytest
from reactlint.prove.sleeps.cures.cure import Refusal
from reactlint.prove.sleeps.cures.observations import Timer, lines_of
from reactlint.prove.sleeps.sites import Candidate
from reactlint.prove.sleeps.verdicts import Judgement
from reactlint.prove.suite import Suite
from reactlint.prove.trials import Function, Outcome, Place
from reactlint.syntax.tree import Statement

_REAL_TIME = re.compile(
    r"(?<!loop\.)(?<!loop\(\)\.)\b(?:time|monotonic|perf_counter|now|utcnow|get[amc]time)(?:_ns)?\("
    r"|\bst_[amc]time"
)
_RUN_THEM_ALL = "run `prove` again with all of those tests selected and passing"


class Context:
    def __init__(self, suite: Suite, pytest: Pytest, candidates: Sequence[Candidate]) -> None:
        self.suite, self.pytest, self._candidates = suite, pytest, candidates
        self._is_test_code = cache(suite.is_test_code)

    def runs_of(self, judgement: Judgement) -> dict[str, Outcome]:
        """Return the first run of each test that reaches a sleep."""
        return {test: self.pytest.baseline[test] for test in judgement.tests}

    def with_all_parameters(self, tests: list[str]) -> list[str]:
        """Return every test of the functions that define these, or refuse if one did not pass."""
        functions = dict.fromkeys(tuple(self.pytest.tests[test]["function"]) for test in tests)
        for _, name in self.suite.partly_run(self.pytest).intersection(functions):
            raise Refusal(f"only some parameters of `{name}` were selected", _RUN_THEM_ALL)
        affected = [test for function in functions for test in self._tests_by_function[function]]
        for test in affected:
            usual = self.pytest.baseline[test]
            if not usual.passed:
                raise Refusal(f"{test} is affected, and {usual.status} as it is", _RUN_THEM_ALL)
            header = self.suite.definition_of(self.pytest.tests[test])
            if header and header.scope.is_class and self._is_used_by_other_files(header):
                raise Refusal("a file that did not run may inherit the test", _RUN_THEM_ALL)
        return affected

    def tests_of_the_line(self, judgement: Judgement) -> list[str]:
        """Return the tests that an edit of a sleep affects, or refuse if some were not tried."""
        sleep = judgement.candidate
        if any(sleep.number in usual.shared_sleeps for usual in self.runs_of(judgement).values()):
            raise Refusal(
                "the sleep is in a shared fixture, where no delay can test a change",
                "make the fixture wait until what it starts is ready",
            )
        statement = sleep.sleep.call.statement
        if not any(map(is_test, statement.scope.outward())):
            is_narrowed = self.suite.is_narrowed or self.pytest.deselected
            if is_narrowed or self._is_used_by_other_files(statement):
                raise Refusal("tests that did not run may also reach the sleep", _RUN_THEM_ALL)
        return self.with_all_parameters(judgement.tests)

    def statement_at(self, place: Place) -> Statement | None:
        return self.suite.statement_at(*place)

    def sleeps_reached_in(self, outcome: Outcome) -> list[Sleep]:
        return [self._candidates[number].sleep for number in sorted(outcome.reached_sleeps)]

    def test_code_run_in(self, outcome: Outcome) -> list[Statement]:
        """Return the statements of tests, fixtures and helpers that ran, in source order."""
        places = (place for place in sorted(lines_of(outcome)) if self._is_test_code(place[0]))
        return list(dict.fromkeys(filter(None, map(self.statement_at, places))))

    def reading_of_real_time(self, outcome: Outcome) -> Statement | None:
        """Return a statement of the project that read the real clock or a file's time, if any."""
        statements = filter(None, map(self.statement_at, sorted(lines_of(outcome))))
        return next((found for found in statements if _REAL_TIME.search(found.code)), None)

    def _is_used_by_other_files(self, statement: Statement) -> bool:
        """Return True if a test file from which no test ran may reach a statement."""
        suite = self.suite
        users = names_that_reach([statement], suite.modules(suite.surrounding_files()))
        files = {os.path.realpath(path) for path in users if suite.may_hold_tests(path)}
        files.discard(os.path.realpath(statement.module.path))
        return not files <= {os.path.realpath(test["file"]) for test in self.pytest.tests.values()}

    @cached_property
    def _tests_by_function(self) -> dict[Function, list[str]]:
        tests = defaultdict(list)
        for test, described in self.pytest.tests.items():
            tests[tuple(described["function"])].append(test)
        return tests


def shown(place: Place) -> str:
    """Return a file and a line. An installed package's file is named from that package."""
    _, installed, inside = place[0].rpartition(f"site-packages{os.sep}")
    return f"{inside if installed else shown_path(place[0])}:{place[1]}"


def shown_statement(statement: Statement) -> str:
    return shown((statement.module.path, statement.line))


def shown_timer(timer: Timer) -> str:
    kind = "periodic timer" if timer.times_armed > 1 else "timer"
    return f"the {round(timer.seconds, 3):g} s {kind} at {shown(timer.source)}"
