"""Find the delays that fail a test: which kind, at which place, and how short."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from reactlint.prove.confirmation import Confirmation
from reactlint.prove.probe.events import COARSE_CLOCK, THREAD, TIMER, WAKE
from reactlint.prove.runner import Pytest
from reactlint.prove.trials import Event, Outcome, Place, Trial

MODES = (TIMER, THREAD, WAKE, COARSE_CLOCK)
"""In the order of blame: a timer's line is the one that usually has to change."""
CLOCK_TICK = 0.0156
"""The resolution of the clocks on Windows before Python 3.13."""

# Each is just above a round number, because a delay that equals a timeout wins only by luck.
_LENGTHS = [step * 10**power / 10_000 for power in range(6) for step in (11, 22, 33, 55)]
_MOST_PLACES_TRIED_APART = 60
_FAILING_PLACES_PER_MODE = 2
_CONFIRMATION_ROUNDS = 3


class Flake(NamedTuple):
    trial: Trial
    outcome: Outcome
    others: list[str]
    """The other tests that a delay at the same line failed."""


class DelaySearch:
    def __init__(self, pytest: Pytest, largest_delay: float, repeat: int) -> None:
        self._pytest, self._largest = pytest, largest_delay
        self.confirmation = Confirmation(pytest, repeat, _failed_under_delay)
        self.failures: dict[Trial, Outcome] = {}
        """Every trial that failed, also by chance."""
        self._suspects: dict[str, list[Trial]] = defaultdict(list)
        """For each test, the trials that failed with one place delayed, or else with all."""
        self._groups: list[list[str]] = []
        self._chains: dict[str, list[Trial]] = {}
        """For each test, the trials still to confirm, with the shortest delay first."""

    def flakes(self) -> Iterator[Flake]:
        """Yield what has been confirmed so far."""
        for group in self._groups:
            for trial in (trial for test in group for trial in self._chains.get(test, ())):
                if self.confirmation.is_confirmed(trial):
                    outcome = self.confirmation.latest.get(trial) or self.failures[trial]
                    yield Flake(trial, outcome, [test for test in group if test != trial.test])
                    break

    def place_of(self, trial: Trial) -> Event:
        """Return the probe's description of the place that a trial delays, or of the first."""
        places = places_of(self._pytest.baseline[trial.test])
        of_its_kind = (place for place in places.values() if place["mode"] == trial.mode)
        return places[trial.place] if trial.place else next(of_its_kind)

    def run(self) -> None:
        self._find_failing_places()
        self._group_by_line()
        for _ in range(_CONFIRMATION_ROUNDS):
            settled = {flake.trial.test for flake in self.flakes()}
            open_groups = [group for group in self._groups if settled.isdisjoint(group)]
            tests = [test for group in open_groups if (test := self._next_witness(group))]
            self._shorten([test for test in tests if test not in self._chains])
            self.confirmation.confirm([self._unconfirmed(test)[0] for test in tests])

    def _find_failing_places(self) -> None:
        """Delay each place alone, and all the places of one kind together.

        Where there are many places, they are tried alone only if they fail a test together.
        """
        apart = {
            (test, mode): trials
            for test, usual in self._pytest.baseline.items()
            for mode in MODES
            if usual.passed and (trials := single_delays(test, usual, mode, self._largest))
        }
        is_thorough = sum(map(len, apart.values())) <= _MOST_PLACES_TRIED_APART
        joint = self._try_together(
            [trials for trials in apart.values() if len(trials) > 1 or not is_thorough]
        )
        if not is_thorough:
            apart = {(trial.test, trial.mode): apart[trial.test, trial.mode] for trial in joint}
        counts: Counter[tuple[str, str]] = Counter()

        def is_wanted(trial: Trial) -> bool:
            if is_thorough:
                return counts[trial.test, trial.mode] < _FAILING_PLACES_PER_MODE
            return trial.test not in self._suspects

        def record(trial: Trial, outcome: Outcome) -> None:
            if self._has_failed(trial, outcome):
                self._suspects[trial.test].append(trial)
                counts[trial.test, trial.mode] += 1

        trials = [trial for own in apart.values() for trial in own]
        self._pytest.run("Delaying one place at a time", [trials], record, is_wanted)
        for trial in joint:
            self._suspects.setdefault(trial.test, [trial])

    def _try_together(self, groups: list[list[Trial]]) -> list[Trial]:
        """Delay each group of places in one trial, and return the trials that failed."""
        failed: list[Trial] = []

        def record(trial: Trial, outcome: Outcome) -> None:
            if self._has_failed(trial, outcome):
                failed.append(trial)

        trials = [
            group[0]._replace(place="")
            for group in groups
            if any(self.place_of(trial)["timer"] <= self._largest for trial in group)
        ]
        self._pytest.run("Delaying timers, threads and clocks", [trials], record)
        return failed

    def _has_failed(self, trial: Trial, outcome: Outcome) -> bool:
        if outcome.failed:
            self.failures[trial] = outcome
        return _failed_under_delay(trial, outcome)

    def _group_by_line(self) -> None:
        """Put the tests that share a line to blame in one group, of which one is confirmed."""
        groups: dict[Place | str, list[str]] = defaultdict(list)
        for test in sorted(self._suspects, key=lambda test: self._pytest.baseline[test].seconds):
            groups[self._line_of(self._suspects[test][0])].append(test)
        self._groups = list(groups.values())
        for line, tests in groups.items():
            if len({tuple(self._pytest.tests[test]["function"]) for test in tests}) > 1:
                for test in tests:
                    own = self._suspects[test]
                    own[:] = [trial for trial in own if self._line_of(trial) == line]

    def _line_of(self, trial: Trial) -> Place | str:
        blamed = self.place_of(trial).get("blamed")
        return (blamed[0], blamed[1]) if blamed else trial.test.partition("[")[0]

    def _next_witness(self, group: list[str]) -> str | None:
        untested = (test for test in group if test not in self._chains or self._unconfirmed(test))
        return next(untested, None)

    def _unconfirmed(self, test: str) -> list[Trial]:
        return list(filter(self.confirmation.may_hold, self._chains[test]))

    def _shorten(self, tests: list[str]) -> None:
        """Search for the shortest delay that fails each test twice in a row."""
        shortest = {test: min(self._suspects[test], key=_length) for test in tests}
        longest_passed: dict[tuple[str, str], float] = defaultdict(float)
        failure_counts: Counter[Trial] = Counter()

        def is_wanted(trial: Trial) -> bool:
            return (
                longest_passed[trial.test, trial.place] < trial.delay < shortest[trial.test].delay
            )

        def record(trial: Trial, outcome: Outcome) -> None:
            if self._has_failed(trial, outcome):
                failure_counts[trial] += 1
                if failure_counts[trial] == 2:
                    shortest[trial.test] = trial
            elif outcome.observed.get("was_delayed"):
                longest_passed[trial.test, trial.place] = trial.delay

        ordered = self._pytest.in_order([Trial(test) for test in tests])
        trials = [trial for plain in ordered for trial in self._shorter(plain.test)]
        self._pytest.run("Finding the shortest delays", [trials], record, is_wanted, is_brief=True)
        for test in tests:
            steady = [trial for trial, count in failure_counts.items() if count == 2]
            own = sorted((trial for trial in steady if trial.test == test), key=_length)
            # The longest delay must still get its round if the short ones are not confirmed.
            self._chains[test] = sorted(
                [*own[: _CONFIRMATION_ROUNDS - 1], *self._suspects[test]], key=_length
            )

    def _shorter(self, test: str) -> Iterator[Trial]:
        """Yield each shorter delay twice, in the order of a binary search."""
        for trial in self._suspects[test]:
            if trial.mode != COARSE_CLOCK:
                timer = math.ceil(self.place_of(trial)["timer"] * 1000 - 1e-6) / 1000
                lengths = sorted(each for each in {*_LENGTHS, timer} if 0 < each < trial.delay)
                for length in _middle_first(lengths):
                    yield from [trial._replace(delay=length)] * 2


def places_of(outcome: Outcome) -> dict[str, Event]:
    places: dict[str, Event] = outcome.observed.get("places", {})
    return places


def single_delays(test: str, usual: Outcome, mode: str, delay: float) -> list[Trial]:
    """Return a trial for each place of this kind in a test's plain run, its own lines first."""
    if mode == COARSE_CLOCK and delay < CLOCK_TICK:
        return []
    places = places_of(usual)
    keys = [key for key in places if places[key]["mode"] == mode]
    keys.sort(key=lambda key: (not places[key].get("is_on_stack"), places[key]["timer"]))
    delay = CLOCK_TICK if mode == COARSE_CLOCK else delay
    return [Trial(test, mode, delay=delay, place=key) for key in keys]


def _failed_under_delay(trial: Trial, outcome: Outcome) -> bool:
    return outcome.failed and outcome.observed.get("was_delayed", False)


def _length(trial: Trial) -> float:
    return trial.delay


def _middle_first(lengths: list[float]) -> list[float]:
    """Return sorted lengths so that each comes before the halves that it divides."""
    if not lengths:
        return []
    middle = len(lengths) // 2
    return [
        lengths[middle],
        *_middle_first(lengths[:middle]),
        *_middle_first(lengths[middle + 1 :]),
    ]
