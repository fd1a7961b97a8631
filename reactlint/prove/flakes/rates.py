"""Find the tests that fail at times with no delay, and measure how often."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import NamedTuple

from reactlint.prove.runner import Pytest
from reactlint.prove.trials import Outcome, Trial

_RUNS = 12
_RUNS_OF_A_STEADY_TEST = 4
"""A test is given up after this many runs with one result, unless it has shown both before."""
_SECONDS_FOR_RERUNS = 5
_FEW_TESTS = 50


class Rate(NamedTuple):
    test: str
    failures: list[Outcome]
    runs: int


class Rates:
    def __init__(self, pytest: Pytest) -> None:
        self._pytest = pytest
        self._fresh_runs: dict[str, list[Outcome]] = defaultdict(list)
        """The outcomes of each test, each in a new process."""

    def intermittent(self) -> Iterator[Rate]:
        """Yield the tests that both passed and failed under the same conditions."""
        for test, outcomes in self._fresh_runs.items():
            if _recovers([self._pytest.baseline[test], *outcomes]) and not _is_steady(outcomes):
                yield Rate(test, [outcome for outcome in outcomes if outcome.failed], len(outcomes))

    def run(self, suspects: Collection[str]) -> None:
        """Rerun the tests that may be flaky. `suspects` have failed for no proven reason.

        Reruns in one process are cheap, and show which tests deserve a process for each run. Only
        those count, because many a test cannot run twice in one process.
        """
        reruns = self._rerun_in_one_process(suspects)
        recovering = {test for test, outcomes in reruns.items() if _recovers(outcomes)}
        unsteady = [Trial(test) for test, outcomes in reruns.items() if not _is_steady(outcomes)]

        def is_wanted(trial: Trial) -> bool:
            return trial.test in recovering or _is_worth_another(self._fresh_runs[trial.test])

        def record(trial: Trial, outcome: Outcome) -> None:
            self._fresh_runs[trial.test].append(outcome)

        batches = [self._pytest.in_order(unsteady)] * _RUNS
        self._pytest.run("Measuring how often tests fail", batches, record, is_wanted)

    def _rerun_in_one_process(self, suspects: Collection[str]) -> dict[str, list[Outcome]]:
        """Return the outcomes of the tests that were rerun, beginning with the first run."""
        baseline, described = self._pytest.baseline, self._pytest.tests
        # A small selection, such as the tests of a pull request, is rerun as a whole.
        share = _SECONDS_FOR_RERUNS / len(baseline) if len(baseline) <= _FEW_TESTS else 0
        outcomes = {test: [usual] for test, usual in baseline.items()}
        trials: list[Trial] = []
        for test, usual in baseline.items():
            if usual.status != "skipped" and usual.seconds and not usual.has_hung:
                is_suspect = test in suspects or usual.failed or described[test]["marks"]
                count = _RUNS if is_suspect else min(int(share / usual.seconds), _RUNS)
                trials += [Trial(test)] * count

        def is_wanted(trial: Trial) -> bool:
            own = outcomes[trial.test]
            if _recovers(own) or own[-1].has_hung:
                return False
            is_marked = bool(described[trial.test]["marks"])
            return own[-1].passed or len(own) < (_RUNS if is_marked else _RUNS_OF_A_STEADY_TEST)

        def record(trial: Trial, outcome: Outcome) -> None:
            outcomes[trial.test].append(outcome)

        self._pytest.run("Running tests again as they are", [trials], record, is_wanted)
        return outcomes


def _recovers(outcomes: list[Outcome]) -> bool:
    """Return True if a pass follows a failure, which wear from earlier runs cannot explain."""
    return any(first.failed and second.passed for first, second in pairwise(outcomes))


def _is_steady(outcomes: list[Outcome]) -> bool:
    return not {"passed", "failed"} <= {outcome.status for outcome in outcomes}


def _is_worth_another(outcomes: list[Outcome]) -> bool:
    return len(outcomes) < _RUNS_OF_A_STEADY_TEST or not _is_steady(outcomes)
