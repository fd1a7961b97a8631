"""Confirm what a trial showed, by repeating it between plain runs of its test."""

from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import groupby

from reactlint.prove.runner import Pytest
from reactlint.prove.trials import Outcome, Trial

_PASSES_AFTER_A_SURPRISE = 3
_MOST_SPARE_PASSES = 8


class Confirmation:
    """A trial is confirmed if it shows the same thing each time, and its plain runs all pass.

    A plain run is a trial that changes nothing, which is written `Trial(test)`.
    """

    def __init__(
        self, pytest: Pytest, repeat: int, shows_again: Callable[[Trial, Outcome], bool]
    ) -> None:
        self._pytest, self._shows_again = pytest, shows_again
        # Repeat at least twice, so that a test which fails on alternate runs is not confirmed.
        self._repeats = max(repeat - 1, 2)
        self.repeated: set[Trial] = set()
        """The trials whose series has been run to its end."""
        self.unsteady: set[Trial] = set()
        """The trials that did not show the same thing each time."""
        self.plain_failures: dict[str, Outcome] = {}
        """The tests that also failed with no change, in a process of their own."""
        self.latest: dict[Trial, Outcome] = {}
        """The last repeat of each trial that showed the same thing, and did not hang."""

    def is_confirmed(self, trial: Trial) -> bool:
        return trial in self.repeated and self.may_hold(trial)

    def may_hold(self, trial: Trial) -> bool:
        """Return True unless a repeat or a plain run has contradicted the trial."""
        return trial not in self.unsteady and trial.test not in self.plain_failures

    def confirm(
        self,
        trials: Collection[Trial],
        need_own_process: Collection[Trial] = (),
        dispensable: Collection[Trial] = (),
    ) -> None:
        """Repeat the trials.

        One process does for most of them. A surprise there may be only what an earlier run left
        behind, so the series of that test is run again with a process for each run. That is
        slow, so a `dispensable` trial, for which the caller has a substitute, is dropped instead.
        """
        together = set(trials).difference(need_own_process)
        surprises = self._repeat_in_one_process(together)
        self.unsteady |= surprises.intersection(dispensable)
        doubted = {
            trial
            for trial in together - self.unsteady
            if trial in surprises or Trial(trial.test) in surprises
        }
        extra_passes = {trial.test: _PASSES_AFTER_A_SURPRISE for trial in doubted}
        self.repeated |= {trial for trial in together if trial.test not in extra_passes}

        def record(trial: Trial, outcome: Outcome) -> None:
            if self._is_as_expected(trial, outcome):
                return
            if trial.is_plain:
                self.plain_failures[trial.test] = outcome
            else:
                self.unsteady.add(trial)

        def is_wanted(trial: Trial) -> bool:
            trials_of_test = [other for other in trials if other.test == trial.test]
            return any(map(self.may_hold, trials_of_test if trial.is_plain else [trial]))

        series = self._series({*need_own_process, *doubted}, extra_passes)
        batches = [[trial] for trial in series]
        self._pytest.run("Confirming, with a process for each run", batches, record, is_wanted)
        self.repeated.update(trials)

    def _repeat_in_one_process(self, trials: set[Trial]) -> set[Trial]:
        """Return the trials, changed or plain, that had an unexpected outcome."""
        surprises: set[Trial] = set()

        def record(trial: Trial, outcome: Outcome) -> None:
            if not self._is_as_expected(trial, outcome):
                surprises.add(trial)

        def is_wanted(trial: Trial) -> bool:
            return surprises.isdisjoint([trial, Trial(trial.test)])

        # Each pass makes a fluke less likely, so quick tests share what one start of pytest costs.
        tests = {trial.test for trial in trials}
        share = self._pytest.start_up / max(len(tests), 1)
        extra_passes = {
            test: min(int(share / self._pytest.baseline[test].seconds), _MOST_SPARE_PASSES)
            for test in tests
        }
        series = list(self._series(trials, extra_passes))
        self._pytest.run("Confirming", [series], record, is_wanted, is_brief=True)
        return surprises

    def _series(self, trials: set[Trial], extra_passes: Mapping[str, int]) -> Iterator[Trial]:
        for test, trials_of_test in groupby(
            self._pytest.in_order(trials), key=lambda trial: trial.test
        ):
            yield Trial(test)
            yield from (trial for trial in trials_of_test for _ in range(self._repeats))
            yield from [Trial(test)] * (self._repeats - 1 + extra_passes.get(test, 0))

    def _is_as_expected(self, trial: Trial, outcome: Outcome) -> bool:
        if trial.is_plain:
            return outcome.passed
        shows_again = self._shows_again(trial, outcome)
        if shows_again and not outcome.has_hung:
            self.latest[trial] = outcome
        return shows_again
