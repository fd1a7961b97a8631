"""Run the tests with their cures, and say what speaks against each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median
from typing import NamedTuple

from reactlint.analysis.assertions import checks_in
from reactlint.analysis.sleeps import sleeps_in
from reactlint.prove.evidence import headline
from reactlint.prove.flakes.delays import MODES, single_delays
from reactlint.prove.probe.events import COARSE_CLOCK, THREAD, TIMER, WAKE
from reactlint.prove.runner import PytestFailed
from reactlint.prove.sleeps.cures import observations
from reactlint.prove.sleeps.cures.context import Context, shown_statement
from reactlint.prove.sleeps.cures.cure import CONTROL_THE_CLOCK, WAIT_FOR_THE_WORK, Cure, Refusal
from reactlint.prove.sleeps.cures.sources import CuredSources
from reactlint.prove.sleeps.verdicts import Remedy
from reactlint.prove.trials import Outcome, Place, Trial
from reactlint.syntax.tree import Statement

_LEAST_DELAY, _MOST_DELAY = 0.05, 0.3
_DELAY_PER_SECOND_SLEPT = 1.5
_TOLERATED_SLOWDOWN = 0.1
"""The seconds that a cure may add to a test in return for ending a flake."""
_CONDITIONS = {
    TIMER: "the process stalls at its timers",
    THREAD: "its threads run late",
    WAKE: "its threads wake late",
    COARSE_CLOCK: "the clock is coarse",
}

_Run = tuple[Trial, Outcome]


class Objection(NamedTuple):
    refusal: Refusal
    cures: Sequence[Cure]
    """The cures that are to blame."""
    failure: Outcome | None = None
    """The run that failed, with its traceback in the lines of the original files."""


class Timing(NamedTuple):
    before: float
    after: float


class Verification:
    """One try of a set of cures, on the very text that would be written."""

    def __init__(self, context: Context, cures: Sequence[Cure]) -> None:
        self._context, self._pytest = context, context.pytest
        self._sources = CuredSources(context.suite, cures)
        self._cures_of: dict[str, list[Cure]] = defaultdict(list)
        for cure in cures:
            for test in cure.tests:
                self._cures_of[test].append(cure)
        self._runs: dict[str, list[_Run]] = {}

    def run(self, tests: set[str]) -> None:
        """Run each test `--repeat` times, and then under each kind of delay that applies."""
        self._run("Verifying the cures", tests)
        # A test may be unable to run twice in one process, whatever its sleeps do.
        doubted = set(filter(self._failed_only_when_repeated, tests - self._pytest.single_use))
        self._pytest.single_use |= doubted
        self._run("Verifying, with a process for each run", doubted)

    def objection_to(self, test: str) -> Objection | None:
        """Return the first reason not to keep the cures of a test."""
        objections = (
            self._idle_clocks,
            self._failures,
            self._other_paths,
            self._leaks,
            self._slowdowns,
        )
        return next((objection for find in objections for objection in find(test)), None)

    def timing_of(self, test: str) -> Timing:
        """Return the seconds of a test, without what only the first run in a process costs."""
        usual = self._pytest.baseline[test]
        seconds = [observations.own_seconds(outcome) for outcome in self._plain_runs(test)]
        after = median(seconds)
        before = observations.own_seconds(usual)
        slept = sum(call.seconds for call in usual.sleep_calls)
        return Timing(max(before - max(seconds[0] - after, 0), min(before, slept)), after)

    def _trials_for(self, test: str) -> list[Trial]:
        """Return the plain runs, and delays that outlast the sleeps which the test had."""
        usual = self._pytest.baseline[test]
        longest = max((call.seconds for call in usual.sleep_calls), default=0)
        delay = min(max(_DELAY_PER_SECOND_SLEPT * longest, _LEAST_DELAY), _MOST_DELAY)
        delayed = (single_delays(test, usual, mode, delay)[:1] for mode in MODES)
        everywhere = [trial._replace(place="") for own in delayed for trial in own]
        trials = [Trial(test)] * self._context.suite.request.repeat + everywhere
        return [trial._replace(records_lines=True) for trial in trials]

    def _run(self, label: str, tests: set[str]) -> None:
        self._runs.update({test: [] for test in tests})
        in_order = (test for test in self._pytest.tests if test in tests)
        trials = [trial for test in in_order for trial in self._trials_for(test)]

        def record(trial: Trial, outcome: Outcome) -> None:
            self._runs[trial.test].append((trial, outcome))

        def is_wanted(trial: Trial) -> bool:
            return all(outcome.passed for _, outcome in self._runs[trial.test])

        try:
            self._pytest.run(
                label, [trials], record, is_wanted, is_brief=True, sources=self._sources.texts
            )
        except PytestFailed as error:
            failure = Outcome("failed", error.output.rpartition("\n")[2] or str(error))
            for trial in trials:
                record(trial, failure)

    def _plain_runs(self, test: str) -> list[Outcome]:
        return [outcome for trial, outcome in self._runs[test] if trial.is_plain]

    def _failed_only_when_repeated(self, test: str) -> bool:
        first, *later = self._plain_runs(test)
        return first.passed and not all(outcome.passed for outcome in later)

    def _with_remedy(self, test: str, remedy: Remedy) -> list[Cure]:
        return [cure for cure in self._cures_of[test] if cure.remedy is remedy]

    def _failures(self, test: str) -> Iterator[Objection]:
        for trial, outcome in self._runs[test]:
            if not outcome.passed:
                condition = "" if trial.is_plain else f" if {_CONDITIONS[trial.mode]}"
                reason = f"{_name(test)} then fails{condition}: {headline(outcome)}"
                advice = CONTROL_THE_CLOCK if trial.mode == COARSE_CLOCK else WAIT_FOR_THE_WORK
                traceback = self._sources.original_places(outcome.traceback)
                failure = replace(outcome, traceback=traceback)
                yield Objection(Refusal(reason, advice), self._blamed(test, traceback), failure)

    def _blamed(self, test: str, traceback: list[Place]) -> list[Cure]:
        """Return a test's virtual clock, or else the last cure above the line that failed."""
        if clocks := self._with_remedy(test, Remedy.VIRTUAL_CLOCK):
            return clocks
        cures = sorted(self._cures_of[test], key=lambda cure: cure.judgement.candidate.number)
        above = [
            cure
            for failing in filter(None, map(self._context.statement_at, traceback))
            for cure in cures
            if (sleep := cure.judgement.candidate.sleep.call.statement).scope is failing.scope
            and sleep.index < failing.index
        ]
        return (above or cures)[-1:]

    def _idle_clocks(self, test: str) -> Iterator[Objection]:
        clocks = self._with_remedy(test, Remedy.VIRTUAL_CLOCK)
        loop = observations.loop_of(self._plain_runs(test)[0])
        if clocks and loop and not loop.is_virtual:
            reason = f"it has no effect on the event loop of {_name(test)}"
            yield Objection(Refusal(f"{reason}; try a newer pytest-asyncio"), clocks)

    def _other_paths(self, test: str) -> Iterator[Objection]:
        """Yield an objection for each statement that must run as it did, and no longer does."""
        clocks = self._with_remedy(test, Remedy.VIRTUAL_CLOCK)
        deletions = self._with_remedy(test, Remedy.DELETE)
        before = self._sources.surviving(observations.lines_of(self._pytest.baseline[test]))
        first, *later = [
            set(self._sources.original_places(observations.lines_of(outcome)))
            for _, outcome in self._runs[test]
        ]
        # Lazy imports and caches make some lines run only the first time.
        recurring = before.intersection(set().union(*later))
        lost = (before - first - recurring).union(*(recurring - lines for lines in later))
        for statement in self._statements_at(lost):
            reason = f"{_name(test)} then no longer runs {shown_statement(statement)}"
            if clocks or deletions:
                advice = CONTROL_THE_CLOCK if clocks else WAIT_FOR_THE_WORK
                yield Objection(Refusal(reason, advice), clocks or deletions)
            elif self._context.suite.is_test_code(statement.module.path) and checks_in(statement):
                yield Objection(Refusal(reason, WAIT_FOR_THE_WORK), self._cures_of[test])
        for statement in self._statements_at(first.intersection(*later) - before) if clocks else ():
            reason = f"{_name(test)} then takes another path, through {shown_statement(statement)}"
            yield Objection(Refusal(reason, CONTROL_THE_CLOCK), clocks)

    def _statements_at(self, places: set[Place]) -> Iterator[Statement]:
        """Yield the statements on some lines, except sleeps, whose lines the probe rewrites."""
        statements = filter(None, map(self._context.statement_at, sorted(places)))
        is_test_code = self._context.suite.is_test_code
        for statement in statements:
            if not (is_test_code(statement.module.path) and sleeps_in(statement)):
                yield statement

    def _leaks(self, test: str) -> Iterator[Objection]:
        """Yield an objection if a task no longer gets its turn to end, which runs no new line."""
        left = max(map(observations.tasks_left_by, self._plain_runs(test)))
        if left > observations.tasks_left_by(self._pytest.baseline[test]):
            refusal = Refusal(f"{_name(test)} then leaves a task unfinished", "await that task")
            yield Objection(refusal, self._blamed(test, []))

    def _slowdowns(self, test: str) -> Iterator[Objection]:
        cures, usual = self._cures_of[test], self._pytest.baseline[test]
        before = observations.own_seconds(usual)
        after = min(map(observations.own_seconds, self._plain_runs(test)))
        ends_a_flake = any(cure.judgement.is_a_fault for cure in cures)
        is_reached = any(test in cure.judgement.tests for cure in cures)
        if is_reached and after >= before + _TOLERATED_SLOWDOWN * ends_a_flake:
            reason = f"{_name(test)} is then no faster: {after:.2g} s instead of {before:.2g} s"
            yield Objection(Refusal(reason), cures)


def _name(test: str) -> str:
    return f"`{test.partition('::')[2] or test}`"
