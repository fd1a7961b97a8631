"""One run of one test: what is asked for, and what came of it."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from reactlint.prove.probe.sleeps import AS_IS

Event = dict[str, Any]


class Trial(NamedTuple):
    test: str
    """Its pytest node id."""
    sleeps: frozenset[int] = frozenset()
    mode: str = AS_IS


class Nap(NamedTuple):
    """One time that a sleep ran."""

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
    seconds: float = 0
    naps: list[Nap] = field(default_factory=list)
    shared: set[int] = field(default_factory=set)
    """The sleeps of the fixtures that it shares with other tests."""
    unreal: set[int] = field(default_factory=set)
    """The sleeps that should still have been going on when it ended."""
    is_cut_off: bool = False

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    @property
    def reached(self) -> set[int]:
        return self.shared | {nap.sleep for nap in self.naps}

    def spoil(self, status: Literal["failed", "skipped"], message: str) -> None:
        """The first cause stands."""
        if self.passed:
            self.status, self.message = status, message


class Recorder:
    """Makes outcomes of the events of one pytest process."""

    def __init__(self) -> None:
        self.test = ""
        """The one that is running."""
        self.outcome = Outcome()
        self.overhead = 0.0
        """The time spent on fixtures that any test may be the first or the last to use."""
        self._start = self._called = self._longest_teardown = 0.0
        self._sleeps_of_fixture: dict[int, set[int]] = {}
        self._set_up: dict[int, float] = {}

    def take(self, event: Event) -> tuple[str, Outcome] | None:
        """A test and its outcome, when it has finished."""
        outcome, now = self.outcome, event["at"]
        match event["kind"]:
            case "started":
                self.test, self.outcome = event["test"], Outcome()
                self._start, self._called = now, 0
            case "slept" if self.test:
                outcome.naps.append(Nap(event["sleep"], event["start"], event["seconds"]))
            case "shared":
                during = {nap.sleep for nap in outcome.naps if nap.start >= event["start"]}
                self._sleeps_of_fixture[event["fixture"]] = during
                self._set_up[event["fixture"]] = now - event["start"]
                outcome.shared |= during
            case "called":
                self._called = now
                outcome.shared.update(*(self._sleeps_of_fixture[it] for it in event["fixtures"]))
            case "outcome":
                outcome.spoil(event["outcome"], event["message"])
            case "finished":
                outcome.seconds = now - self._start
                # A timer may fire a little early.
                outcome.unreal = {it.sleep for it in outcome.naps if it.end > now + 0.02}
                self._longest_teardown = max(self._longest_teardown, now - (self._called or now))
                self.overhead = sum(self._set_up.values()) + self._longest_teardown
                test, self.test = self.test, ""
                return test, outcome
        return None
