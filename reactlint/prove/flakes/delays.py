"""Find the delays that fail a test: which kind, at which place, and how short."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from reactlint.prove.confirmation import Confirmation
from reactlint.prove.probe.events import COARSE_CLOCK, THREAD, TIMER, WAKE
from reactlint.prove.probe.places import CLOCK_TICK, LAGGING_CLOCK
from reactlint.prove.runner import Pytest
from reactlint.prove.trials import Event, Function, Outcome, Place, Trial

MODES = (TIMER, THREAD, WAKE, COARSE_CLOCK)
"""The kinds of delay. Timers come first, because their line is usually the one to change."""

# Each is just above a round number, because a delay that equals a timeout wins only by luck.
_LENGTHS = [step * 10**power / 10_000 for power in range(6) for step in (11, 22, 33, 55)]
_MOST_PLACES_TRIED_APART = 60
# The kinds in each pair hardly hide each other's failures, so a slow test gets both in one run.
_PAIRS = ((TIMER, COARSE_CLOCK), (THREAD, WAKE))
_SECONDS_OF_A_SLOW_TEST = 0.03
_FAILING_PLACES_PER_MODE = 2
_CONFIRMATION_ROUNDS = 3


class Flake(NamedTuple):
    trial: Trial
    outcome: Outcome
    place: Event
    """The probe's description of the place that was delayed, or of the first of them."""
    others: list[str]
    """The other tests that a delay at the same line failed."""
    group: list[str]
    """All the tests that it stands for, with the other failing parameters of its function."""


class DelaySearch:
    def __init__(self, pytest: Pytest, largest_delay: float, repeat: int) -> None:
        self._pytest, self._largest = pytest, largest_delay
        self.confirmation = Confirmation(pytest, repeat, _failed_under_delay)
        self.failures: dict[Trial, Outcome] = {}
        """Every trial that failed, also by chance."""
        self.compare_clocks: set[str] = set()
        """The tests that cannot be tried under a coarse clock, as they compare it with another."""
        self._suspects: dict[str, list[Trial]] = defaultdict(list)
        """For each test, the trials that failed with one place delayed, or else with all."""
        self._groups: list[list[str]] = []
        self._candidates: dict[str, list[Trial]] = {}
        """For each test, the trials still to confirm, with the shortest delay first."""

    def flakes(self) -> Iterator[Flake]:
        """Yield what has been confirmed so far."""
        for group in self._groups:
            for trial in (trial for test in group for trial in self._candidates.get(test, ())):
                if self.confirmation.is_confirmed(trial):
                    outcome = self.confirmation.latest.get(trial) or self.failures[trial]
                    line = self._blame(trial.test)
                    others = [
                        other
                        for other in group
                        if other != trial.test and self._blame(other) == line
                    ]
                    yield Flake(trial, outcome, self._place_of(trial), others, group)
                    break

    def forget_failures(self, tests: Collection[str]) -> None:
        for trial in [trial for trial in self.failures if trial.test in tests]:
            del self.failures[trial]

    def _place_of(self, trial: Trial) -> Event:
        """Return the probe's description of the place that a trial delays, or of the first."""
        places = places_of(self._pytest.baseline[trial.test])
        of_its_kind = (place for place in places.values() if place["mode"] == trial.mode)
        return places[trial.place] if trial.place else next(of_its_kind)

    def run(self, tests: Collection[str]) -> None:
        self._find_failing_places(tests)
        self._group_by_line()
        for round_number in range(1, _CONFIRMATION_ROUNDS + 1):
            settled = {flake.trial.test for flake in self.flakes()}
            open_groups = [group for group in self._groups if settled.isdisjoint(group)]
            chosen = [test for group in open_groups if (test := self._next_to_confirm(group))]
            self._shorten([test for test in chosen if test not in self._candidates])
            candidates = list(map(self._unconfirmed, chosen))
            is_last_round = round_number == _CONFIRMATION_ROUNDS
            self.confirmation.confirm(
                [trials[0] for trials in candidates],
                dispensable=[
                    trials[0] for trials in candidates if trials[1:] and not is_last_round
                ],
            )

    def _find_failing_places(self, tests: Collection[str]) -> None:
        """Delay all the places of one kind together, and then each place alone.

        Where there are many places, they are tried alone only if they fail a test together.
        """
        singles = {
            (test, mode): trials
            for test, first_run in self._pytest.baseline.items()
            if test in tests and first_run.passed
            for mode in MODES
            if (trials := single_delays(test, first_run, mode, self._largest))
        }
        is_thorough = sum(map(len, singles.values())) <= _MOST_PLACES_TRIED_APART
        groups = [trials for trials in singles.values() if len(trials) > 1 or not is_thorough]
        failed_together = self._try_together(groups, is_thorough)
        if not is_thorough:
            singles = {
                (joint.test, joint.mode): self._narrow(joint, singles[joint.test, joint.mode])
                for joint in failed_together
            }
        self._try_apart([trial for trials in singles.values() for trial in trials], is_thorough)
        for joint in failed_together:
            if joint.mode != COARSE_CLOCK:
                self._suspects.setdefault(joint.test, [joint])

    def _try_together(self, groups: list[list[Trial]], is_thorough: bool) -> list[Trial]:
        """Delay each group of places in one trial, and return the trials that failed.

        Unless the search is thorough, the first kind of delay that fails a test is its last.
        """
        joints = [
            group[0]._replace(place="")
            for group in groups
            if any(self._place_of(trial)["timer"] <= self._largest for trial in group)
        ]
        screen_of = {} if is_thorough else self._shared_screens(joints)
        failed: list[Trial] = []

        def is_wanted(trial: Trial) -> bool:
            if trial in screen_of and screen_of[trial] not in self.failures:
                return False
            return is_thorough or not failed or failed[-1].test != trial.test

        def record(trial: Trial, outcome: Outcome) -> None:
            if self._has_failed(trial, outcome) and trial.mode in MODES:
                failed.append(trial)

        in_order = (trial for joint in joints for trial in (screen_of.get(joint, joint), joint))
        trials = list(dict.fromkeys(in_order))
        self._pytest.run("Delaying timers, threads and clocks", [trials], record, is_wanted)
        return failed

    def _shared_screens(self, joints: list[Trial]) -> dict[Trial, Trial]:
        """Return the trial of two kinds that must fail first, for each trial that has one."""
        by_kind = {(trial.test, trial.mode): trial for trial in joints}
        return {
            by_kind[test, mode]: Trial(test, "+".join(pair), delay=self._largest)
            for test, first_run in self._pytest.baseline.items()
            for pair in _PAIRS
            if first_run.seconds > _SECONDS_OF_A_SLOW_TEST
            and all((test, mode) in by_kind for mode in pair)
            for mode in pair
        }

    def _narrow(self, joint: Trial, singles: list[Trial]) -> list[Trial]:
        """Return the single delays that may explain a joint failure, which need not be all.

        If the failed run reached only one place, that place is a suspect without another run.
        """
        outcome = self.failures[joint]
        keys = [key for key, place in places_of(outcome).items() if place["mode"] == joint.mode]
        reached = [trial for trial in singles if trial.place in keys]
        if len(reached) == len(keys) == 1:
            self._suspects[joint.test].append(reached[0])
            self.failures[reached[0]] = outcome
        return reached

    def _try_apart(self, singles: list[Trial], is_thorough: bool) -> None:
        """Delay one place at a time, and make a suspect of each trial that fails."""

        def suspects_like(trial: Trial) -> list[Trial]:
            return [
                suspect
                for suspect in self._suspects.get(trial.test, ())
                if suspect.mode == trial.mode
            ]

        def is_wanted(trial: Trial) -> bool:
            if trial.place == LAGGING_CLOCK:
                return bool(suspects_like(trial))
            return len(suspects_like(trial)) < (_FAILING_PLACES_PER_MODE if is_thorough else 1)

        def record(trial: Trial, outcome: Outcome) -> None:
            if trial.place != LAGGING_CLOCK:
                if self._has_failed(trial, outcome):
                    self._suspects[trial.test].append(trial)
            elif outcome.failed:
                self._excuse_coarse_clock(trial.test)

        trials = []
        for trial in singles:
            control = [trial._replace(place=LAGGING_CLOCK)] if trial.mode == COARSE_CLOCK else []
            trials += [trial, *control]
        self._pytest.run("Delaying one place at a time", [trials], record, is_wanted)

    def _excuse_coarse_clock(self, test: str) -> None:
        """Forget a test's failures under a coarse clock, because it also fails if a fine one lags.

        Such a test compares `time.time()` with a clock that the probe cannot make coarse, such as
        `datetime.now()`. On a real machine the two would tick together.
        """
        self.compare_clocks.add(test)
        for trial in list(self.failures):
            if (trial.test, trial.mode) == (test, COARSE_CLOCK):
                del self.failures[trial]
        if others := [trial for trial in self._suspects.pop(test) if trial in self.failures]:
            self._suspects[test] = others

    def _has_failed(self, trial: Trial, outcome: Outcome) -> bool:
        if outcome.failed:
            self.failures[trial] = outcome
        return _failed_under_delay(trial, outcome)

    def _group_by_line(self) -> None:
        """Group the tests that share a line to blame or a function. One of each is confirmed."""
        groups: dict[Place | str, list[str]] = defaultdict(list)
        first_lines: dict[Function, Place | str] = {}
        for test in sorted(self._suspects, key=lambda test: self._pytest.baseline[test].seconds):
            groups[first_lines.setdefault(self._function_of(test), self._blame(test))].append(test)
        self._groups = list(groups.values())
        for tests in self._groups:
            if len(set(map(self._function_of, tests))) > 1:
                # The finding stands for all of them, so it must be on the line that they share.
                for test in tests:
                    line, suspects = self._blame(test), self._suspects[test]
                    suspects[:] = [trial for trial in suspects if self._line_of(trial) == line]

    def _function_of(self, test: str) -> Function:
        path, name = self._pytest.tests[test]["function"]
        return path, name

    def _blame(self, test: str) -> Place | str:
        """Return the line of the test's first suspect."""
        return self._line_of(self._suspects[test][0])

    def _line_of(self, trial: Trial) -> Place | str:
        blamed = self._place_of(trial).get("blamed")
        return (blamed[0], blamed[1]) if blamed else trial.test.partition("[")[0]

    def _next_to_confirm(self, group: list[str]) -> str | None:
        untested = (
            test for test in group if test not in self._candidates or self._unconfirmed(test)
        )
        return next(untested, None)

    def _unconfirmed(self, test: str) -> list[Trial]:
        return list(filter(self.confirmation.may_hold, self._candidates[test]))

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
            shorter = sorted((trial for trial in steady if trial.test == test), key=_length)
            # The longest delay must still get its round if the short ones are not confirmed.
            self._candidates[test] = sorted(
                [*shorter[: _CONFIRMATION_ROUNDS - 1], *self._suspects[test]], key=_length
            )

    def _shorter(self, test: str) -> Iterator[Trial]:
        """Yield each shorter delay twice, in the order of a binary search.

        A timer usually has to run out before its test fails, so the search begins at its length.
        """
        for trial in self._suspects[test]:
            if trial.mode != COARSE_CLOCK:
                timer = math.ceil(self._place_of(trial)["timer"] * 1000 - 1e-6) / 1000
                lengths = sorted(step for step in {*_LENGTHS, timer} if 0 < step < trial.delay)
                likeliest = [length for length in reversed(lengths) if length <= timer]
                likeliest = likeliest[: 1 + (timer in lengths)]
                rest = [length for length in lengths if length not in likeliest]
                for length in [*likeliest, *_middle_first(rest)]:
                    yield from [trial._replace(delay=length)] * 2


def places_of(outcome: Outcome) -> dict[str, Event]:
    places: dict[str, Event] = outcome.observed.get("places", {})
    return places


def single_delays(test: str, first_run: Outcome, mode: str, delay: float) -> list[Trial]:
    """Return a trial for each place of this kind in a test's plain run, its own lines first."""
    if mode == COARSE_CLOCK and delay < CLOCK_TICK:
        return []
    places = places_of(first_run)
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
