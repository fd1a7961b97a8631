"""Run the searches for flaky tests, and put what they confirm into words."""

from collections import Counter
from collections.abc import Collection, Iterator

from reactlint.authoring.rule import Fault
from reactlint.engine.experiment_rules import FLAKY_TEST
from reactlint.prove.evidence import Evidence, example_of, headline
from reactlint.prove.flakes.delays import DelaySearch, Flake
from reactlint.prove.flakes.rates import Rate, Rates
from reactlint.prove.flakes.replay import replay_command
from reactlint.prove.probe.events import THREAD, TIMER, WAKE
from reactlint.prove.runner import Pytest
from reactlint.prove.suite import Suite
from reactlint.prove.trials import Outcome, Trial
from reactlint.reports.text import counted
from reactlint.syntax.tree import Statement

_WAIT_FOR_THE_THREAD = "wait for its result with a join, a future or an event, and a long timeout"
_COMPARES_CLOCKS = "`time.time()` is compared with a clock that cannot be made coarse"
_WAKES_LATE = ("a background thread wakes {} late", "that thread starts or waits here")
# For each step that can be delayed: the condition, and the label of the blamed line.
_WORDING = {
    "timer": ("the process stalls for {} as a timer starts", "the timer starts here"),
    "start": ("a thread starts {} late", "the thread is started here"),
    "end": ("a thread ends {} late", "the thread is started here"),
    "job": ("a job in a thread pool starts {} late", "the job is handed off here"),
    "clock": ("the clock ticks only every {}, as on Windows", ""),
}
_CONDITIONS_IN_ALL_PLACES = {
    TIMER: "the process stalls past each of its timers of up to {}",
    THREAD: "its threads and jobs each start {} late",
    WAKE: "its background threads each wake {} late",
}
_ADVICE = {
    "timer": "wait for the event itself and not for a time, give a timeout that should not expire "
    "several seconds, or use a virtual clock",
    "clock": "allow for equal readings and for one tick of error, or control the clock in the test",
}


class Flakes:
    def __init__(self, suite: Suite, pytest: Pytest, largest_delay: float) -> None:
        self._suite, self._pytest = suite, pytest
        self._largest_delay = largest_delay
        self._searches: list[DelaySearch] = []
        self._rates = Rates(pytest)

    def run(self) -> None:
        recovered = self._rates.retry_failures()
        search = self._search(self._pytest.baseline)
        self._rates.measure(self._unexplained(), search.confirmation.plain_failures)
        # All but the first trial of these tests failed, whatever their delay was.
        single_use = self._rates.single_use() & self._unexplained()
        self._pytest.single_use |= single_use
        search.forget_failures(single_use)
        self._search(single_use)
        self._suite.notes += self._notes(recovered)

    def evidence(self) -> list[Evidence]:
        """Return what has been confirmed so far."""
        rates = list(self._rates.intermittent())
        intermittent = {rate.test for rate in rates}
        flakes = (flake for flake in self._flakes() if flake.trial.test not in intermittent)
        return list(filter(None, [*map(self._of_rate, rates), *map(self._of_flake, flakes)]))

    def _search(self, tests: Collection[str]) -> DelaySearch:
        search = DelaySearch(self._pytest, self._largest_delay, self._suite.request.repeat)
        self._searches.append(search)
        search.run(tests)
        return search

    def _flakes(self) -> Iterator[Flake]:
        return (flake for search in self._searches for flake in search.flakes())

    def _unexplained(self) -> set[str]:
        """Return the tests that failed in some trial, and have no confirmed cause."""
        explained = {test for flake in self._flakes() for test in flake.group}
        return {trial.test for search in self._searches for trial in search.failures} - explained

    def _notes(self, recovered: set[str]) -> Iterator[str]:
        reported = {evidence.test for evidence in self.evidence()}
        if once := sorted(recovered - reported):
            yield (
                f"{counted(len(once), 'test')} failed only in the first run, and may depend on "
                f"the order of tests: {example_of(once)}"
            )
        if doubtful := sorted(self._unexplained() - reported):
            yield (
                f"{counted(len(doubtful), 'test')} failed under a delay, but not every time: "
                f"{example_of(doubtful)}; try that test alone, with a larger --delay"
            )
        obstacles = Counter(
            obstacle
            for first_run in self._pytest.baseline.values()
            for obstacle in first_run.observed.get("obstacles", ())
        )
        compare_clocks = {test for search in self._searches for test in search.compare_clocks}
        obstacles.update(_COMPARES_CLOCKS for _ in compare_clocks)
        for obstacle, count in obstacles.items():
            yield f"{counted(count, 'test')} could not be tried in full: {obstacle}"

    def _of_flake(self, flake: Flake) -> Evidence | None:
        trial, place = flake.trial, flake.place
        condition, label = _WORDING.get(place["step"], _WAKES_LATE)
        if not trial.place:
            condition = _CONDITIONS_IN_ALL_PLACES.get(trial.mode, condition)
        label = label if place.get("is_on_stack") else "the test starts or awaits that work here"
        message = f"`{_name(trial.test)}` fails if {condition.format(_length(trial.delay))}"
        if flake.others:
            message += f"; a delay here also failed {counted(len(flake.others), 'other test')}"
        blamed, source = (
            self._suite.statement_at(*place[key]) if place.get(key) else None
            for key in ("blamed", "source")
        )
        related = {}
        if source and source is not blamed and self._suite.is_in_project(source.module.path):
            related[source] = "the delay is injected here"
        advice = _ADVICE.get(place["step"], _WAIT_FOR_THE_THREAD)
        return self._evidence(trial, flake.outcome, blamed, message, advice, label, related)

    def _of_rate(self, rate: Rate) -> Evidence | None:
        count = f"{len(rate.failures)} of {rate.runs} runs"
        message = f"`{_name(rate.test)}` failed in {count} with no delay"
        advice = "look for a race, a random value, or an order that differs from run to run"
        return self._evidence(Trial(rate.test), rate.failures[0], None, message, advice, "", {})

    def _evidence(
        self,
        trial: Trial,
        outcome: Outcome,
        blamed: Statement | None,
        message: str,
        advice: str,
        label: str,
        related: dict[Statement, str],
    ) -> Evidence | None:
        """Return the evidence at the blamed line, or else at the test's failing line or `def`."""
        suite = self._suite
        definition = suite.definition_of(self._pytest.tests[trial.test])
        frames = [frame for frame in outcome.traceback if suite.is_test_code(frame[0])]
        stack = list(filter(None, (suite.statement_at(*frame) for frame in frames)))
        failing = stack[-1] if stack else definition
        # An asserting helper is shared with other tests, so the line that calls it is blamed.
        in_test = [
            statement for statement in stack if definition and definition.contains(statement)
        ]
        at = blamed or (in_test[-1] if in_test else failing)
        if at is None:
            suite.notes.append(f"{message}, and has no Python source: {headline(outcome)}")
            return None
        related = {**related, failing or at: headline(outcome)}
        fault = Fault(at, message, advice, label if blamed else "", related)
        replay = replay_command(trial, suite.request)
        return Evidence(FLAKY_TEST, fault, trial.test, trial.delay, replay, definition)


def _name(test: str) -> str:
    return test.partition("::")[2] or test


def _length(seconds: float) -> str:
    return f"{seconds * 1000:g} ms" if seconds < 1 else f"{seconds:g} s"
