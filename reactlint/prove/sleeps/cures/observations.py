"""Read what the probe observed in one run of a test."""

from collections.abc import Iterator
from typing import NamedTuple

from reactlint.prove.trials import Outcome, Place, SleepCall

_PARTICIPANTS = {
    "process": "another process",
    "socket": "a socket",
    "executor": "a thread pool",
    "thread": "a thread",
}
_LEAST_GAP = 0.05


class Loop(NamedTuple):
    """The event loop of an async test."""

    runner: str
    """One of `pytest-asyncio`, `pytest-trio`, `anyio`, `unittest` and `other`."""
    is_standard: bool
    """Whether it is asyncio's or trio's own loop, as opposed to one such as uvloop's."""
    has_looptime: bool
    is_virtual: bool
    fixture_with_timer: str
    """The kind of fixture whose timer was waiting when the test began: `own`, `shared` or none."""
    outlives_the_test: bool = False


class Timer(NamedTuple):
    """The timers of one length that were armed at one place."""

    source: Place
    seconds: float
    start: float
    """When the first was armed."""
    due: float
    """When the last was due."""
    times_armed: int
    reads_a_queue: bool
    """Whether it is the timeout of a queue's `get`."""

    def outlasts(self, call: SleepCall) -> bool:
        """Return True if it was still to fire when a sleep ended, or was likely to be rearmed."""
        gap = max(self.seconds, _LEAST_GAP) if self.times_armed > 1 else 0
        return self.start <= call.end <= self.due + gap

    def overlaps(self, call: SleepCall) -> bool:
        """Return True if it was running at some time during a sleep."""
        return self.start <= call.end and call.start <= self.due


def loop_of(outcome: Outcome) -> Loop | None:
    """Return the loop that ran the test, or None if the test is not async."""
    described = outcome.observed.get("loop")
    return Loop(**described) if described else None


def participants_of(outcome: Outcome) -> dict[str, str]:
    """Return what took part besides the test's own thread: each kind, with its description."""
    kinds = outcome.observed.get("participants", ())
    return {kind: words for kind, words in _PARTICIPANTS.items() if kind in kinds}


def timers_of(outcome: Outcome) -> Iterator[Timer]:
    for timer in outcome.observed.get("timers", ()):
        yield Timer(**{**timer, "source": tuple(timer["source"])})


def lines_of(outcome: Outcome) -> set[Place]:
    """Return the lines of the project that ran, including those of the tests."""
    by_file = outcome.observed.get("lines", {})
    return {(file, line) for file, lines in by_file.items() for line in lines}


def clock_reader_of(outcome: Outcome) -> Place | None:
    """Return the first line that called a clock of `time`, which may be a library's."""
    place = outcome.observed.get("clock_reader")
    return (place[0], place[1]) if place else None


def tasks_left_by(outcome: Outcome) -> int:
    """Return how many of the asyncio tasks that a test started were unfinished at its end."""
    return int(outcome.observed.get("tasks_left", 0))


def calls_of_sleep(outcome: Outcome, sleep: int) -> list[SleepCall]:
    return [call for call in outcome.sleep_calls if call.sleep == sleep]


def is_in_set_up(call: SleepCall, outcome: Outcome) -> bool:
    return bool(call.start < outcome.observed.get("call_start", 0))


def own_seconds(outcome: Outcome) -> float:
    """Return the time of a run without the fixtures that it shares with other tests."""
    return max(outcome.seconds - outcome.shared_seconds, 0)
