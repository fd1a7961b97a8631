"""Find the tests that fail at times with no delay, and measure how often."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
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
    """Reruns in one process are cheap, and show which tests deserve a process for each run.

    Only the latter count towards a rate, because many a test cannot run twice in one process.
    """

    def __init__(self, pytest: Pytest) -> None:
        self._pytest = pytest
        self._reruns = {test: [first_run] for test, first_run in pytest.baseline.items()}
        """The outcomes of each test in shared processes, beginning with its first run."""
        self._fresh_runs: dict[str, list[Outcome]] = defaultdict(list)
        """The outcomes of each test, each in a new process."""

    def intermittent(self) -> Iterator[Rate]:
        """Yield the tests that both passed and failed under the same conditions."""
        for test, outcomes in self._fresh_runs.items():
            if _recovers([self._reruns[test][0], *outcomes]) and not _is_steady(outcomes):
                yield Rate(test, [outcome for outcome in outcomes if outcome.failed], len(outcomes))

    def single_use(self) -> set[str]:
        """Return the tests that were seen to pass only as their first run in a process."""
        return {test for test, outcomes in self._reruns.items() if _runs_only_once(outcomes)}

    def retry_failures(self) -> set[str]:
        """Return the tests that failed at first and pass now. That pass becomes their baseline."""
        failed = [test for test, (first_run,) in self._reruns.items() if first_run.failed]
        self._rerun("Running the failed tests again", dict.fromkeys(failed, _RUNS))
        recovered = {test for test in failed if self._reruns[test][-1].passed}
        self._pytest.baseline.update({test: self._reruns[test][-1] for test in recovered})
        return recovered

    def measure(self, suspects: Collection[str], failed_alone: Mapping[str, Outcome]) -> None:
        """Rerun the tests that may be flaky.

        `suspects` have failed for no proven reason. `failed_alone` holds failures with no delay in
        a process of their own.
        """
        baseline, described = self._pytest.baseline, self._pytest.tests
        # A small selection, such as the tests of a pull request, is rerun as a whole.
        share = _SECONDS_FOR_RERUNS / len(baseline) if len(baseline) <= _FEW_TESTS else 0
        counts = {
            test: _RUNS
            if test in suspects or described[test]["marks"]
            else min(int(share / first_run.seconds), _RUNS)
            for test, first_run in baseline.items()
            if first_run.passed and test not in failed_alone
        }
        self._rerun("Running tests again as they are", counts)
        self._fresh_runs.update({test: [failure] for test, failure in failed_alone.items()})
        unsteady = {
            test
            for test, outcomes in self._reruns.items()
            if not _is_steady(outcomes) and not _runs_only_once(outcomes)
        }

        def is_wanted(trial: Trial) -> bool:
            history = self._fresh_runs[trial.test]
            is_promising = _recovers(self._reruns[trial.test]) or not _is_steady(history)
            return len(history) < (_RUNS if is_promising else _RUNS_OF_A_STEADY_TEST)

        def record(trial: Trial, outcome: Outcome) -> None:
            self._fresh_runs[trial.test].append(outcome)

        batch = self._pytest.in_order([Trial(test) for test in {*unsteady, *failed_alone}])
        self._pytest.run("Measuring how often tests fail", [batch] * _RUNS, record, is_wanted)

    def _rerun(self, label: str, counts: Mapping[str, int]) -> None:
        """Run each test so many times in one process, or until more runs would show nothing."""

        def is_wanted(trial: Trial) -> bool:
            history = self._reruns[trial.test]
            if _recovers(history) or history[-1].has_hung or not history[-1].seconds:
                return False
            is_marked = bool(self._pytest.tests[trial.test]["marks"])
            failures = sum(not outcome.passed for outcome in history)
            return failures < (_RUNS if is_marked else _RUNS_OF_A_STEADY_TEST)

        def record(trial: Trial, outcome: Outcome) -> None:
            self._reruns[trial.test].append(outcome)

        trials = [Trial(test) for test, count in counts.items() for _ in range(count)]
        self._pytest.run(label, [trials], record, is_wanted)


def _recovers(outcomes: list[Outcome]) -> bool:
    """Return True if a pass follows a failure, which leftover state cannot explain."""
    return any(first.failed and second.passed for first, second in pairwise(outcomes))


def _runs_only_once(outcomes: list[Outcome]) -> bool:
    """Return True if the test passed as the first run of each of two processes, and never again."""
    passes = [position for position, outcome in enumerate(outcomes) if outcome.passed]
    return passes == [0, 1] and len(outcomes) - len(passes) >= _RUNS_OF_A_STEADY_TEST


def _is_steady(outcomes: list[Outcome]) -> bool:
    return not {"passed", "failed"} <= {outcome.status for outcome in outcomes}
