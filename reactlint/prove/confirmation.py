"""Confirm what a trial showed, by repeating it between plain runs of its test."""

from collections.abc import Callable, Collection, Iterator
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
        self.fresh_only: set[Trial] = set()
        """The trials that showed something else after their test had run in the same process."""
        self.plain_failures: dict[str, Outcome] = {}
        """The tests that also failed with no change, as their first run in a new process."""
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

        One process is enough for most of them. A surprise there may be only what an earlier run
        left behind, so the series of that test is run again with a process for each run. That is
        slow, so a `dispensable` trial, for which the caller has a substitute, is dropped instead.
        """
        single_use = self._pytest.single_use
        alone = {trial for trial in trials if trial in need_own_process or trial.test in single_use}
        together = set(trials) - alone
        surprises = self._repeat_in_one_process(together)
        self.fresh_only |= surprises & together
        self.unsteady |= surprises.intersection(dispensable)
        doubted = {
            trial
            for trial in together - self.unsteady
            if trial in surprises or Trial(trial.test) in surprises
        }
        doubted_tests = {trial.test for trial in doubted}
        self.repeated |= {trial for trial in together if trial.test not in doubted_tests}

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

        batches = self._separate_runs(alone | doubted, doubted_tests)
        self._pytest.run("Confirming, with a process for each run", batches, record, is_wanted)
        self.repeated.update(trials)

    def _separate_runs(self, trials: set[Trial], doubted_tests: set[str]) -> list[list[Trial]]:
        """Return batches that run each test alone as it is, and then alone with each change.

        The closing plain runs of different tests share their processes, as in any pytest run.
        """
        opening = [[trial] for trial in self._series(trials, closing_passes=lambda _: 0)]
        plain = [trial for [trial] in opening if trial.is_plain]
        extra = [trial for trial in plain if trial.test in doubted_tests]
        return opening + [plain] * (self._repeats - 1) + [extra] * _PASSES_AFTER_A_SURPRISE

    def _repeat_in_one_process(self, trials: set[Trial]) -> set[Trial]:
        """Return the trials, changed or plain, that had an unexpected outcome.

        A test that fails as it is may show that the process is spoiled. If the next test then
        fails at once, it and all the rest go on in a new process.
        """
        surprises: set[Trial] = set()
        begun: set[str] = set()
        is_spoiled = False

        def record(trial: Trial, outcome: Outcome) -> None:
            nonlocal is_spoiled
            if self._is_as_expected(trial, outcome):
                begun.add(trial.test)
            elif trial.test not in begun and any(surprise.is_plain for surprise in surprises):
                is_spoiled = True
            else:
                begun.add(trial.test)
                surprises.add(trial)

        def is_wanted(trial: Trial) -> bool:
            return not is_spoiled and surprises.isdisjoint([trial, Trial(trial.test)])

        def closing_passes(test: str) -> int:
            spare = min(int(share / self._pytest.baseline[test].seconds), _MOST_SPARE_PASSES)
            return self._repeats - 1 + spare

        # Each pass makes a fluke less likely, so quick tests share what one start of pytest costs.
        share = self._pytest.start_up / max(len({trial.test for trial in trials}), 1)
        series = list(self._series(trials, closing_passes))
        self._pytest.run("Confirming", [series], record, is_wanted, is_brief=True)
        if is_spoiled:
            rest = {trial for trial in trials if trial.test not in begun}
            surprises |= self._repeat_in_one_process(rest)
        return surprises

    def _series(self, trials: set[Trial], closing_passes: Callable[[str], int]) -> Iterator[Trial]:
        for test, trials_of_test in groupby(
            self._pytest.in_order(trials), key=lambda trial: trial.test
        ):
            yield Trial(test)
            yield from (trial for trial in trials_of_test for _ in range(self._repeats))
            yield from [Trial(test)] * closing_passes(test)

    def _is_as_expected(self, trial: Trial, outcome: Outcome) -> bool:
        if trial.is_plain:
            return outcome.passed
        shows_again = self._shows_again(trial, outcome)
        if shows_again and not outcome.has_hung:
            self.latest[trial] = outcome
        return shows_again
