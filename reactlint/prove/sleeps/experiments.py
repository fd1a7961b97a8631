"""Choose the trials for the sleeps, and share pytest processes among them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby, pairwise

from reactlint.prove.confirmation import Confirmation
from reactlint.prove.probe.sleeps import LATE, REMOVED
from reactlint.prove.runner import Pytest, Record
from reactlint.prove.trials import Outcome, Trial

_WITNESSES = 3
"""Once a sleep has failed this many tests, its other tests are spared."""
_OVERLAP_TOLERANCE = 0.002
_PROCESSES_WORTH_MERGING = 4
"""Merging costs an extra plain run of some tests, so it must save several starts of pytest."""


class Experiments:
    """Varies the sleeps. Its results can be read at any moment, as after Ctrl-C."""

    def __init__(self, pytest: Pytest, repeat: int) -> None:
        self._pytest = pytest
        self.baseline = pytest.baseline
        self.confirmation = Confirmation(pytest, repeat, _fails_again)
        self.outcomes: dict[Trial, Outcome] = {}
        """The first outcome of each trial."""
        self.finished: set[int] = set()
        """The sleeps whose experiments are complete."""
        self._failures: dict[tuple[int, str], list[Trial]] = defaultdict(list)

    def failures(self, sleep: int, mode: str) -> list[Trial]:
        """Return the failed trials that changed this sleep, confirmed or not."""
        return self._failures[sleep, mode]

    def witness(self, sleep: int, mode: str) -> Trial | None:
        """Return a confirmed failure in which only this sleep was changed."""
        return next(filter(self.confirmation.is_confirmed, self._lone_failures(sleep, mode)), None)

    def joint_failure(self, sleep: int, mode: str) -> Trial | None:
        """Return a repeated failure in which this sleep was changed together with others."""
        joint = (trial for trial in self.failures(sleep, mode) if len(trial.sites) > 1)
        return next((trial for trial in joint if trial in self.confirmation.repeated), None)

    def message_of(self, failure: Trial) -> str:
        return self.confirmation.latest.get(failure, self.outcomes[failure]).message

    def judge(self, sleeps: set[int]) -> None:
        self._vary(sleeps, LATE, "Making sleeps late")
        races = {sleep for sleep in sleeps if self._lone_failures(sleep, LATE)}
        removals = self._vary(sleeps - races, REMOVED, "Removing sleeps")
        self._try(self._untried_remainders(removals), "Removing those that passed, together")
        for _ in range(_WITNESSES):
            trials = {trial for sleep in sleeps for trial in self._next_witnesses(sleep)}
            # A shared fixture is set up only once in a process.
            in_shared_fixtures = {
                trial for trial in trials if trial.sites & self.baseline[trial.test].shared_sleeps
            }
            self.confirmation.confirm(trials, need_own_process=in_shared_fixtures)
        self.finished |= sleeps

    def _lone_failures(self, sleep: int, mode: str) -> list[Trial]:
        return [trial for trial in self.failures(sleep, mode) if len(trial.sites) == 1]

    def _vary(self, sleeps: set[int], mode: str, label: str) -> list[Trial]:
        """Change each test's sleeps together, and apart if it fails. Return the first trials."""
        together = [
            Trial(test, mode, group)
            for test, usual in self.baseline.items()
            if usual.passed
            for group in _groups(usual, sleeps)
        ]
        trials = self._try(together, label)
        while trials:
            trials = self._try(trials, f"{label}, fewer at a time")
        return together

    def _untried_remainders(self, removals: list[Trial]) -> list[Trial]:
        """Return trials for sleeps that a test can do without one by one, but maybe not all."""
        needed = {
            sleep
            for trial in removals
            for sleep in trial.sites
            if self._lone_failures(sleep, REMOVED)
        }
        remainders = (
            trial._replace(sites=trial.sites - needed)
            for trial in removals
            if trial not in self.outcomes or not self.outcomes[trial].passed
        )
        return [
            trial for trial in remainders if len(trial.sites) > 1 and trial not in self.outcomes
        ]

    def _try(self, trials: list[Trial], label: str) -> list[Trial]:
        """Run the trials, and return the smaller ones that their failures call for."""
        further: list[Trial] = []

        def is_wanted(trial: Trial) -> bool:
            counts = (len(self._lone_failures(sleep, trial.mode)) for sleep in trial.sites)
            return min(counts) < _WITNESSES

        def record(asked: Trial, outcome: Outcome) -> None:
            if outcome.status == "absent":
                self.confirmation.plain_failures[asked.test] = outcome
            if outcome.passed:
                self.outcomes[asked] = outcome
                return
            # The sleeps that the test did not reach have no part in the failure, and are untried.
            suspects = asked.sites & outcome.reached_sleeps or asked.sites
            failure = asked._replace(sites=suspects)
            self.outcomes[failure] = outcome
            for sleep in suspects:
                self._failures[sleep, failure.mode].append(failure)
            parts = [*(frozenset([sleep]) for sleep in sorted(suspects)), asked.sites - suspects]
            further.extend(
                asked._replace(sites=part) for part in parts if part and part != suspects
            )

        left = self._try_in_one_process(trials, label, record, is_wanted)
        batches = [self._pytest.in_order(batch) for batch in share_runs(left, self.baseline)]
        self._pytest.run(label, batches, record, is_wanted)
        return further

    def _try_in_one_process(
        self, trials: list[Trial], label: str, record: Record, is_wanted: Callable[[Trial], bool]
    ) -> list[Trial]:
        """Run several trials of a test in a row, and return those that need their own process.

        Some tests cannot run twice in a process, so a later failure counts only if the test
        then passes as it is.
        """
        simple = [trial for trial in trials if not self.baseline[trial.test].shared_sleeps]
        if len(share_runs(simple, self.baseline)) < _PROCESSES_WORTH_MERGING:
            return trials
        series: list[Trial] = []
        for test, own in groupby(self._pytest.in_order(simple), key=lambda trial: trial.test):
            series += [*own, Trial(test)]
        has_run: set[str] = set()
        doubted: dict[str, dict[Trial, Outcome]] = defaultdict(dict)

        def record_or_doubt(trial: Trial, outcome: Outcome) -> None:
            if trial.is_plain:
                for failure in doubted.pop(trial.test, {}).items() if outcome.passed else ():
                    record(*failure)
            elif outcome.failed and trial.test in has_run:
                doubted[trial.test][trial] = outcome
            else:
                record(trial, outcome)
            has_run.add(trial.test)

        def is_needed(trial: Trial) -> bool:
            return trial.test in doubted if trial.is_plain else is_wanted(trial)

        self._pytest.run(label, [series], record_or_doubt, is_needed)
        unsettled = [trial for failures in doubted.values() for trial in failures]
        return [trial for trial in trials if trial not in simple] + unsettled

    def _next_witnesses(self, sleep: int) -> Iterator[Trial]:
        """Yield the quickest unconfirmed failure on which the sleep's verdict or note rests."""
        lone = self._lone_failures(sleep, LATE) or self._lone_failures(sleep, REMOVED)
        joint = (
            [trial for trial in self.failures(sleep, mode) if not self._has_lone_cause(trial)]
            for mode in (LATE, REMOVED)
        )
        for failures in [lone] if lone else joint:
            possible = list(filter(self.confirmation.may_hold, failures))
            if possible and not any(map(self.confirmation.is_confirmed, failures)):
                yield min(possible, key=lambda trial: self.outcomes[trial].seconds)

    def _has_lone_cause(self, joint: Trial) -> bool:
        return any(
            trial.test == joint.test
            for sleep in joint.sites
            for trial in self._lone_failures(sleep, joint.mode)
        )


def _fails_again(trial: Trial, outcome: Outcome) -> bool:
    return not outcome.passed and bool(trial.sites & outcome.reached_sleeps)


def _groups(usual: Outcome, sleeps: set[int]) -> list[frozenset[int]]:
    """Return the sets of a test's sleeps to change together.

    Sleeps that overlap could make up for each other, so each of them is changed alone.
    """
    reached = (usual.reached_sleeps - usual.unfinished_sleeps) & sleeps
    calls = sorted(
        (call for call in usual.sleep_calls if call.sleep in reached), key=lambda call: call.start
    )
    overlap = any(later.start < call.end - _OVERLAP_TOLERANCE for call, later in pairwise(calls))
    apart = reached if overlap else reached & usual.shared_sleeps
    groups = [*({sleep} for sleep in sorted(apart)), reached - apart]
    return [frozenset(group) for group in groups if group]


def share_runs(trials: Iterable[Trial], baseline: Mapping[str, Outcome]) -> list[list[Trial]]:
    """Return the trials in batches for one process each.

    In a batch each test has one trial, and tests that share a fixture's sleep change it alike.
    """
    batches: list[tuple[dict[str, Trial], dict[int, str | None]]] = []
    for trial in sorted(trials, key=lambda trial: (sorted(trial.sites), trial.mode, trial.test)):
        needs = {
            sleep: trial.mode if sleep in trial.sites else None
            for sleep in baseline[trial.test].shared_sleeps
        }
        for tests, modes in batches:
            agrees = all(modes.get(sleep, mode) == mode for sleep, mode in needs.items())
            if agrees and trial.test not in tests:
                tests[trial.test] = trial
                modes.update(needs)
                break
        else:
            batches.append(({trial.test: trial}, needs))
    return [list(tests.values()) for tests, _ in batches]
