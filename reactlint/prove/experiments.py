"""Choose the trials, share runs among them, and confirm each failure."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import pairwise

from reactlint.prove.probe.sleeps import LATE, ZERO
from reactlint.prove.progress import Progress
from reactlint.prove.runner import Pytest
from reactlint.prove.trials import Outcome, Trial

_WITNESSES = 3


class Experiments:
    """What it has found can be read at any moment, as after Ctrl-C."""

    def __init__(
        self, pytest: Pytest, sources: Mapping[str, str], repeat: int, progress: Progress
    ) -> None:
        self._pytest, self._sources, self._progress = pytest, sources, progress
        self._repeats = max(repeat - 1, 1)
        self.baseline = pytest.baseline
        self.outcomes: dict[Trial, Outcome] = {}
        """The first of each trial, or its latest failure."""
        self.flaky: dict[str, str] = {}
        """The tests that gave two answers to one question, and how."""
        self.finished: set[int] = set()
        self._confirmed: set[Trial] = set()
        self._failures: dict[tuple[int, str], list[Trial]] = defaultdict(list)

    def failures(self, sleep: int, mode: str) -> list[Trial]:
        """Confirmed or not, with this sleep varied alone or among others."""
        return self._failures[sleep, mode]

    def witness(self, sleep: int, mode: str, alone: bool = True) -> Trial | None:
        """A confirmed failure."""
        failures = (it for it in self.failures(sleep, mode) if (len(it.sleeps) == 1) == alone)
        return next((it for it in failures if self._is_sound(it)), None)

    def _is_sound(self, trial: Trial) -> bool:
        return trial in self._confirmed and trial.test not in self.flaky

    def judge(self, sleeps: set[int]) -> None:
        self._vary(sleeps, LATE, "Making sleeps late")
        races = {it for it in sleeps if self._lone_failures(it, LATE)}
        self._vary(sleeps - races, ZERO, "Cutting sleeps")
        for _ in range(_WITNESSES):
            self._confirm({it for sleep in sleeps for it in self._next_witnesses(sleep)})
        self.finished |= sleeps

    def _lone_failures(self, sleep: int, mode: str) -> list[Trial]:
        return [it for it in self.failures(sleep, mode) if len(it.sleeps) == 1]

    def _vary(self, sleeps: set[int], mode: str, label: str) -> None:
        """A test's sleeps are varied together, and one by one only if it then fails."""
        together = [
            Trial(test, group, mode)
            for test, usual in self.baseline.items()
            if usual.passed
            for group in _groups(usual, sleeps)
        ]
        self._try(together, label)
        failed = (it for it in together if it in self.outcomes and not self.outcomes[it].passed)
        apart = [it._replace(sleeps=frozenset([n])) for it in failed for n in sorted(it.sleeps)]
        self._try([it for it in apart if it not in self.outcomes], f"{label}, one by one")

    def _try(self, trials: list[Trial], label: str) -> None:
        def is_open(trial: Trial) -> bool:
            return any(len(self._lone_failures(it, trial.mode)) < _WITNESSES for it in trial.sleeps)

        for trial, outcome in self._run(trials, label, is_wanted=is_open):
            self.outcomes[trial] = outcome
            if outcome.status == "absent":
                self.flaky[trial.test] = outcome.message
            for sleep in () if outcome.passed else trial.sleeps:
                self._failures[sleep, trial.mode].append(trial)

    def _next_witnesses(self, sleep: int) -> Iterator[Trial]:
        """The quickest failure that is still in doubt, if the verdict rests on one."""
        lone = self._lone_failures(sleep, LATE) or self._lone_failures(sleep, ZERO)
        joint = (
            [it for it in self.failures(sleep, mode) if not self._has_lone_cause(it)]
            for mode in (LATE, ZERO)
        )
        for failures in [lone] if lone else joint:
            doubted = [it for it in failures if it.test not in self.flaky]
            if doubted and not any(map(self._is_sound, failures)):
                yield min(doubted, key=lambda it: self.outcomes[it].seconds)

    def _has_lone_cause(self, trial: Trial) -> bool:
        lone = (it for sleep in trial.sleeps for it in self._lone_failures(sleep, trial.mode))
        return any(it.test == trial.test for it in lone)

    def _confirm(self, trials: set[Trial]) -> None:
        """Each must fail again, and then pass as it is in the same company.

        Every other run is backwards, which shows up a test that fails because of an earlier one.
        """

        def is_steady(trial: Trial) -> bool:
            return trial.test not in self.flaky

        for turn in range(self._repeats):
            again = list(filter(is_steady, trials))
            for trial, outcome in self._run(again, "Repeating failures", turn % 2 == 0, is_steady):
                if outcome.passed or outcome.status == "absent":
                    how, cause = (
                        "cut" if trial.mode == ZERO else "late",
                        self.outcomes[trial].message,
                    )
                    self.flaky[trial.test] = f"with a sleep {how}, it fails only at times: {cause}"
                else:
                    self.outcomes[trial] = outcome
        for turn in range(self._repeats):
            controls = list({Trial(it.test) for it in trials if is_steady(it)})
            for trial, outcome in self._run(controls, "As they are, again", turn % 2 == 0):
                if not outcome.passed:
                    self.flaky[trial.test] = f"it also fails as it is: {outcome.message}"
        self._confirmed |= trials

    def _run(
        self,
        trials: list[Trial],
        label: str,
        backwards: bool = False,
        is_wanted: Callable[[Trial], bool] = lambda _: True,
    ) -> Iterator[tuple[Trial, Outcome]]:
        order = {test: index for index, test in enumerate(self._pytest.files)}
        with self._progress.stage(label, len(trials)) as advance:
            for run in share_runs(trials, self.baseline):
                run.sort(key=lambda trial: order[trial.test], reverse=backwards)
                for result in self._pytest.run(self._sources, run, is_wanted):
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
