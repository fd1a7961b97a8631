"""Find the dead checks of the tests that passed, and confirm each."""

import os
from collections import defaultdict
from collections.abc import Iterator

from reactlint.authoring.rule import Fault
from reactlint.engine.experiment_rules import CHECK_CANNOT_FAIL, CHECK_NEVER_RAN
from reactlint.prove.checks.sites import Point, Points
from reactlint.prove.checks.swallowing import fault_for_survivor, may_be_swallowed
from reactlint.prove.checks.unreached import Unreached
from reactlint.prove.confirmation import Confirmation
from reactlint.prove.evidence import Evidence
from reactlint.prove.probe.events import FORCE_ASSERTION, FORCE_PYTEST_FAILURE
from reactlint.prove.runner import Pytest
from reactlint.prove.suite import Suite
from reactlint.prove.trials import Outcome, Trial
from reactlint.syntax.tree import Scope

_MOST_PARAMETERS = 20
"""A check cannot fail once it has survived in this many of its test's parameters."""


class DeadChecks:
    def __init__(self, suite: Suite, pytest: Pytest, points: Points) -> None:
        self._suite, self._pytest, self._points = suite, pytest, points
        self._confirmation = Confirmation(pytest, suite.request.repeat, self._shows_again)
        self._suspects: dict[Trial, Evidence] = {}
        self._unreached: set[int] = set()
        self._runs: dict[Scope, list[str]] = defaultdict(list)
        """The tests that each function defines and that passed, the quickest first."""

    def evidence(self) -> list[Evidence]:
        """Return what has been confirmed so far."""
        is_confirmed = self._confirmation.is_confirmed
        return [evidence for trial, evidence in self._suspects.items() if is_confirmed(trial)]

    def run(self) -> None:
        pytest, incomplete = self._pytest, self._suite.partly_run(self._pytest)
        for test in sorted(pytest.baseline, key=lambda test: pytest.baseline[test].seconds):
            path, name = pytest.tests[test]["function"]
            function = self._points.tests.get((path, name))
            if not pytest.baseline[test].passed or "xfail" in pytest.tests[test]["marks"]:
                incomplete.add((path, name))
            elif function and path in pytest.substituted:
                self._runs[function].append(test)
        # A test may be called by another, and a callback may run after its test has ended.
        ran = {site for outcome in pytest.baseline.values() for site in _sites_run(outcome)}
        for function in self._runs:
            if (os.path.realpath(function.module.path), function.dotted_name) not in incomplete:
                self._suspect_unreached(function, ran)
        self._suspect_survivors()
        self._confirmation.confirm(self._suspects)

    def _suspect_unreached(self, function: Scope, ran: set[int]) -> None:
        points = self._points.of_test[function]
        if all(point.number in ran for point in points):
            return
        if found := Unreached(function, points, ran).first_fault():
            point, fault = found
            self._unreached.add(point.number)
            trial = _forcing(point, self._runs[function][0])
            self._suspects[trial] = Evidence(CHECK_NEVER_RAN, fault, trial.test)

    def _suspect_survivors(self) -> None:
        """Force the last check of each block. Only if that one survives are the others forced."""
        blocks = [block for function in self._runs for block in self._blocks_of(function)]
        first = [self._trials_for(function, points[-1])[0] for function, points in blocks]
        outcomes = self._force("Forcing checks to fail", first)
        trials = {
            (function, point): self._trials_for(function, point)
            for (function, points), trial in zip(blocks, first, strict=True)
            if _survived(trial, outcomes.get(trial))
            for point in points
            if point.check
        }
        untried = [
            trial
            for trials_of_check in trials.values()
            for trial in trials_of_check
            if trial not in outcomes
        ]
        outcomes |= self._force("Forcing the checks beside those that survived", untried)
        for (function, point), trials_of_check in trials.items():
            if all(_survived(trial, outcomes.get(trial)) for trial in trials_of_check) and (
                fault := self._fault_for(function, point, outcomes[trials_of_check[0]])
            ):
                self._suspects[trials_of_check[0]] = Evidence(
                    CHECK_CANNOT_FAIL, fault, trials_of_check[0].test
                )

    def _fault_for(self, function: Scope, point: Point, outcome: Outcome) -> Fault | None:
        assert point.check
        path = outcome.observed["failure_path"]
        return fault_for_survivor(point, point.check, function, path, self._suite)

    def _blocks_of(self, function: Scope) -> Iterator[tuple[Scope, list[Point]]]:
        """Yield the points that ran in each block that may swallow, up to its last check."""
        baseline = self._pytest.baseline
        ran = {site for test in self._runs[function] for site in _sites_run(baseline[test])}
        blocks: dict[object, list[Point]] = defaultdict(list)
        for point in self._points.of_test[function]:
            if point.number in ran:
                blocks[point.call or point.statement.parent].append(point)
        for points in blocks.values():
            if may_be_swallowed(points[0], function):
                while points and not points[-1].check:
                    points.pop()
                if points:
                    yield function, points

    def _trials_for(self, function: Scope, point: Point) -> list[Trial]:
        baseline = self._pytest.baseline
        tests = (
            test for test in self._runs[function] if point.number in _sites_run(baseline[test])
        )
        return [_forcing(point, test) for test in tests][:_MOST_PARAMETERS]

    def _force(self, label: str, trials: list[Trial]) -> dict[Trial, Outcome]:
        """Return the outcomes. Once a check has failed one test, its other trials are left out."""
        outcomes: dict[Trial, Outcome] = {}
        alive: set[int] = set()

        def record(trial: Trial, outcome: Outcome) -> None:
            outcomes[trial] = outcome
            if not _survived(trial, outcome):
                alive.update(trial.sites)

        batch = self._pytest.in_order(trials)
        self._pytest.run(
            label, [batch], record, lambda trial: not trial.sites & alive, is_brief=True
        )
        return outcomes

    def _shows_again(self, trial: Trial, outcome: Outcome) -> bool:
        if trial.sites <= self._unreached:
            return outcome.passed and trial.sites.isdisjoint(_sites_run(outcome))
        return _survived(trial, outcome)


def _forcing(point: Point, test: str) -> Trial:
    """Return a trial that raises what the check would. pytest's own failure is no Exception."""
    assert point.check
    mode = FORCE_ASSERTION if point.check.raises_assertion_error else FORCE_PYTEST_FAILURE
    return Trial(test, mode, frozenset([point.number]))


def _sites_run(outcome: Outcome) -> list[int]:
    sites: list[int] = outcome.observed.get("ran", [])
    return sites


def _survived(trial: Trial, outcome: Outcome | None) -> bool:
    return outcome is not None and outcome.passed and trial.sites.issubset(_sites_run(outcome))
