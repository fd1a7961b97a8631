"""A trial is one run of one test. This module says what is asked for, and what came of it."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from reactlint.prove.probe.events import PLAIN

Event = dict[str, Any]
Place = tuple[str, int]
"""A file and a line."""
Function = tuple[str, str]
"""The real path of a file, and the dotted name of a function in it."""

_TIMER_TOLERANCE = 0.02


class Trial(NamedTuple):
    test: str
    """The pytest node id, from the working folder."""
    mode: str = PLAIN
    """The change to make. Each of the probe's instruments has its own modes."""
    sites: frozenset[int] = frozenset()
    """The numbers of the sleeps or checks to change."""
    delay: float = 0
    """The length in seconds of each delay to inject."""
    place: str = ""
    """The only place at which to inject a delay. If it is empty, every place gets one."""
    records_lines: bool = False
    """Whether to record the lines of the project that run, which slows the test."""

    @property
    def is_plain(self) -> bool:
        return self.mode == PLAIN


class SleepCall(NamedTuple):
    """One execution of a sleep."""

    sleep: int
    start: float
    seconds: float

    @property
    def end(self) -> float:
        return self.start + self.seconds


@dataclass
class Outcome:
    status: Literal["passed", "failed", "skipped", "absent"] = "passed"
    message: str = ""
    traceback: list[Place] = field(default_factory=list)
    """Where it failed or hung, outermost frame first."""
    seconds: float = 0
    shared_seconds: float = 0
    """The part of `seconds` that went into setting up shared fixtures."""
    has_hung: bool = False
    observed: dict[str, Any] = field(default_factory=dict)
    """What the probe's instruments saw."""
    sleep_calls: list[SleepCall] = field(default_factory=list)
    shared_sleeps: set[int] = field(default_factory=set)
    """The sleeps of the fixtures that it shares with other tests."""
    unfinished_sleeps: set[int] = field(default_factory=set)
    """The sleeps that should still have been going on when the test ended."""

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    @property
    def failed(self) -> bool:
        return self.status == "failed"

    @property
    def reached_sleeps(self) -> set[int]:
        return self.shared_sleeps | {call.sleep for call in self.sleep_calls}

    def set_cause(self, status: Literal["failed", "skipped"], message: str) -> None:
        """Record why the test did not pass. The first cause is kept."""
        if self.passed:
            self.status, self.message = status, message


class Recorder:
    """Builds outcomes from the events of one pytest process."""

    def __init__(self) -> None:
        self.test = ""
        """The test that is running."""
        self.outcome = Outcome()
        self._start = 0.0
        self._sleeps_of_fixture: dict[int, set[int]] = {}
        self._set_up_seconds: dict[int, float] = {}

    @property
    def shared_seconds(self) -> float:
        """Return the set-up time of the shared fixtures, which any test may be the first to use."""
        return sum(self._set_up_seconds.values())

    def take(self, event: Event) -> Outcome | None:
        """Return the outcome of the running test if this event finishes it."""
        outcome, calls = self.outcome, self.outcome.sleep_calls
        if event["kind"] == "started":
            self.test, self.outcome, self._start = event["test"], Outcome(), event["at"]
        match event["kind"] if self.test else "":
            case "slept":
                calls.append(SleepCall(event["sleep"], event["start"], event["seconds"]))
            case "shared":
                during = {call.sleep for call in calls if call.start >= event["start"]}
                self._sleeps_of_fixture[event["fixture"]] = during
                self._set_up_seconds[event["fixture"]] = event["at"] - event["start"]
                outcome.shared_seconds += event["at"] - event["start"]
                outcome.shared_sleeps |= during
            case "called":
                for fixture in event["fixtures"]:
                    outcome.shared_sleeps |= self._sleeps_of_fixture.get(fixture, set())
            case "ran-in-child":
                outcome.observed.setdefault("ran", []).append(event["site"])
            case "hung":
                outcome.has_hung = outcome.passed
                outcome.set_cause(
                    "failed", f"it hung, and was stopped after {event['limit']:.3g} s"
                )
            case "outcome":
                outcome.set_cause(event["status"], event["message"])
                outcome.traceback = outcome.traceback or list(map(tuple, event["traceback"]))
            case "finished":
                outcome.seconds = event["at"] - self._start
                event["observed"]["ran"] += outcome.observed.get("ran", [])
                outcome.observed = event["observed"]
                latest = event["at"] + _TIMER_TOLERANCE
                outcome.unfinished_sleeps = {call.sleep for call in calls if call.end > latest}
                self.test = ""
                return outcome
        return None
