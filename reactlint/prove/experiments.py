"""Choose the trials, share runs among them, and confirm each failure."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby, pairwise

from reactlint.prove.probe.sleeps import LATE, ZERO
from reactlint.prove.progress import Progress
from reactlint.prove.runner import Pytest
from reactlint.prove.trials import Outcome, Trial

_WITNESSES = 3
_PASSES_OF_A_SUSPECT, _MOST_SPARE_PASSES = 3, 8


class Experiments:
    """What it has found can be read at any moment, as after Ctrl-C."""

    def __init__(
        self, pytest: Pytest, sources: Mapping[str, str], repeat: int, progress: Progress
    ) -> None:
        self._pytest, self._sources, self._progress = pytest, sources, progress
        # Two failures in a row are what a test that fails every other time cannot show.
        self._repeats = max(repeat - 1, 2)
        self.baseline = pytest.baseline
        self.outcomes: dict[Trial, Outcome] = {}
        """The first of each trial, or its latest failure."""
        self.flaky: dict[str, str] = {}
        """The tests that also fail as they are, and how."""
        self.unsteady: set[Trial] = set()
        """The failures that did not show each time."""
        self.finished: set[int] = set()
        self._repeated: set[Trial] = set()
        self._failures: dict[tuple[int, str], list[Trial]] = defaultdict(list)

    def failures(self, sleep: int, mode: str) -> list[Trial]:
        """Confirmed or not, with this sleep varied alone or among others."""
        return self._failures[sleep, mode]

    def witness(self, sleep: int, mode: str) -> Trial | None:
        """A confirmed failure with this sleep varied alone."""
        return next(filter(self._is_sound, self._lone_failures(sleep, mode)), None)

    def joint_failure(self, sleep: int, mode: str) -> Trial | None:
        """One among other sleeps, of a test that has gone on to pass as it is."""
        joint = (it for it in self.failures(sleep, mode) if len(it.sleeps) > 1)
        return next((it for it in joint if it in self._repeated), None)

    def _is_sound(self, trial: Trial) -> bool:
        return trial in self._repeated and self._may_hold(trial)

    def _may_hold(self, trial: Trial) -> bool:
        return trial not in self.unsteady and trial.test not in self.flaky

    def judge(self, sleeps: set[int]) -> None:
        self._vary(sleeps, LATE, "Making sleeps late")
        races = {it for it in sleeps if self._lone_failures(it, LATE)}
        cuts = self._vary(sleeps - races, ZERO, "Cutting sleeps")
        self._try(self._untried_remainders(cuts), "Cutting those that passed, together")
        for _ in range(_WITNESSES):
            self._confirm({it for sleep in sleeps for it in self._next_witnesses(sleep)})
        self.finished |= sleeps

    def _lone_failures(self, sleep: int, mode: str) -> list[Trial]:
        return [it for it in self.failures(sleep, mode) if len(it.sleeps) == 1]

    def _vary(self, sleeps: set[int], mode: str, label: str) -> list[Trial]:
        """A test's sleeps are varied together, and apart only if it then fails."""
        together = [
            Trial(test, group, mode)
            for test, usual in self.baseline.items()
            if usual.passed
            for group in _groups(usual, sleeps)
        ]
        trials = self._try(together, label)
        while trials:
            trials = self._try(trials, f"{label}, fewer at a time")
        return together

    def _untried_remainders(self, cuts: list[Trial]) -> list[Trial]:
        """Sleeps that a test can each do without may still be needed between them."""
        needed = {n for cut in cuts for n in cut.sleeps if self._lone_failures(n, ZERO)}
        failed = (it for it in cuts if it not in self.outcomes or not self.outcomes[it].passed)
        parts = (it._replace(sleeps=it.sleeps - needed) for it in failed)
        return [it for it in parts if len(it.sleeps) > 1 and it not in self.outcomes]

    def _try(self, trials: list[Trial], label: str) -> list[Trial]:
        """Gives the trials that their failures call for."""

        def is_open(trial: Trial) -> bool:
            return any(len(self._lone_failures(it, trial.mode)) < _WITNESSES for it in trial.sleeps)

        further: list[Trial] = []
        runs = [self._in_order(it) for it in share_runs(trials, self.baseline)]
        for asked, outcome in self._run(runs, label, is_open):
            if outcome.status == "absent":
                self.flaky[asked.test] = outcome.message
            if outcome.passed:
                self.outcomes[asked] = outcome
                continue
            # The sleeps that it did not get to have no part in the failure, and are still untried.
            suspects = asked.sleeps & outcome.reached or asked.sleeps
            trial = asked._replace(sleeps=suspects)
            self.outcomes[trial] = outcome
            for sleep in suspects:
                self._failures[sleep, trial.mode].append(trial)
            parts = [*(frozenset([it]) for it in sorted(suspects)), asked.sleeps - suspects]
            further += (asked._replace(sleeps=it) for it in parts if it and it != suspects)
        return further

    def _next_witnesses(self, sleep: int) -> Iterator[Trial]:
        """The quickest failure that is still in doubt, if the verdict rests on one."""
        lone = self._lone_failures(sleep, LATE) or self._lone_failures(sleep, ZERO)
        joint = (
            [it for it in self.failures(sleep, mode) if not self._has_lone_cause(it)]
            for mode in (LATE, ZERO)
        )
        for failures in [lone] if lone else joint:
            doubted = [it for it in failures if self._may_hold(it)]
            if doubted and not any(map(self._is_sound, failures)):
                yield min(doubted, key=lambda it: self.outcomes[it].seconds)

    def _has_lone_cause(self, trial: Trial) -> bool:
        lone = (it for sleep in trial.sleeps for it in self._lone_failures(sleep, trial.mode))
        return any(it.test == trial.test for it in lone)

    def _confirm(self, trials: set[Trial]) -> None:
        """Each must fail again, between runs in which its test passes as it is.

        One process does for most. A surprise there may be only what an earlier run left behind,
        so it is settled with a process for each run.
        """
        of_fixtures = {it for it in trials if it.sleeps & self.baseline[it.test].shared}
        doubted = self._repeat_together(trials - of_fixtures)
        # A test that has given two answers must pass more often, to show that it is not flaky.
        suspects = {it.test: _PASSES_OF_A_SUSPECT for it in doubted}
        self._repeated |= {it for it in trials - of_fixtures if it.test not in suspects}
        runs = [[it] for it in self._series(of_fixtures | doubted, suspects)]
        for trial, outcome in self._run(runs, "Repeating failures alone", self._may_hold):
            if self._is_borne_out(trial, outcome):
                continue
            if trial.sleeps:
                self.unsteady.add(trial)
            else:
                self.flaky[trial.test] = f"it also fails as it is, when alone: {outcome.message}"
        self._repeated |= trials

    def _repeat_together(self, trials: set[Trial]) -> set[Trial]:
        """Gives those that are still in doubt."""
        doubted: set[Trial] = set()

        def is_open(trial: Trial) -> bool:
            return doubted.isdisjoint([trial, Trial(trial.test)])

        # Each pass makes a fluke less likely, so quick tests get what one start of pytest costs.
        tests = {it.test for it in trials}
        share = self._pytest.start_up / max(len(tests), 1)
        spare = {
            it: min(int(share / self.baseline[it].seconds), _MOST_SPARE_PASSES) for it in tests
        }
        series = list(self._series(trials, spare))
        for trial, outcome in self._run([series], "Repeating failures", is_open, is_brief=True):
            if not self._is_borne_out(trial, outcome):
                doubted.add(trial)
        return {it for it in trials if not is_open(it)}

    def _series(self, trials: set[Trial], further_passes: Mapping[str, int]) -> Iterator[Trial]:
        for test, failures in groupby(self._in_order(trials), key=lambda it: it.test):
            yield Trial(test)
            yield from (it for it in failures for _ in range(self._repeats))
            yield from [Trial(test)] * (self._repeats - 1 + further_passes.get(test, 0))

    def _is_borne_out(self, trial: Trial, outcome: Outcome) -> bool:
        if not trial.sleeps:
            return outcome.passed
        fails_again = not outcome.passed and bool(trial.sleeps & outcome.reached)
        if fails_again and not outcome.is_cut_off:
            self.outcomes[trial] = outcome
        return fails_again

    def _in_order(self, trials: Iterable[Trial]) -> list[Trial]:
        order = {test: index for index, test in enumerate(self._pytest.files)}
        return sorted(trials, key=lambda it: (order[it.test], sorted(it.sleeps), it.mode))

    def _run(
        self,
        runs: list[list[Trial]],
        label: str,
        is_wanted: Callable[[Trial], bool],
        is_brief: bool = False,
    ) -> Iterator[tuple[Trial, Outcome]]:
        with self._progress.stage(label, sum(map(len, runs))) as advance:
            for run in runs:
                for result in self._pytest.run(self._sources, run, is_wanted, is_brief):
                    advance()
                    yield result


def _groups(usual: Outcome, sleeps: set[int]) -> list[frozenset[int]]:
    """Sleeps that overlap could make up for each other, so they are never varied together."""
    reached = (usual.reached - usual.unreal) & sleeps
    naps = sorted((it for it in usual.naps if it.sleep in reached), key=lambda it: it.start)
    overlap = any(later.start < nap.end - 0.002 for nap, later in pairwise(naps))
    apart = reached if overlap else reached & usual.shared
    groups = [*({it} for it in sorted(apart)), reached - apart]
    return [frozenset(it) for it in groups if it]


def share_runs(trials: Iterable[Trial], baseline: Mapping[str, Outcome]) -> list[list[Trial]]:
    """In one run a test has one trial, and tests that share a fixture's sleep vary it alike."""
    runs: list[tuple[dict[str, Trial], dict[int, str | None]]] = []
    for trial in sorted(trials, key=lambda it: (sorted(it.sleeps), it.mode, it.test)):
        needs = {
            it: trial.mode if it in trial.sleeps else None for it in baseline[trial.test].shared
        }
        for tests, modes in runs:
            if trial.test not in tests and all(modes.get(n, it) == it for n, it in needs.items()):
                tests[trial.test] = trial
                modes.update(needs)
                break
        else:
            runs.append(({trial.test: trial}, needs))
    return [list(tests.values()) for tests, _ in runs]
