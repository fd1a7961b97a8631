"""Say on standard error what is being run, and how long it will take."""

import sys
import time
from contextlib import suppress

from reactlint.reports.text import counted, printable

SECONDS_BETWEEN_LOG_LINES = 20.0
_SECONDS_BETWEEN_REDRAWS = 0.2
_SECONDS_WORTH_AN_ESTIMATE = 5
_CLEAR_LINE = "\r\x1b[K"


class Progress:
    """Shows progress as one line that is redrawn on a terminal, or as a line now and then."""

    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty()
        self._count = self._done = 0
        self._expected = self._expected_of_done = 0.0
        self._started = self._shown = 0.0

    def say(self, text: str) -> None:
        self._write(printable(text) + "\n")

    def start_stage(self, label: str, count: int, unit: str, seconds: float = 0) -> None:
        """Announce `count` steps, which take about `seconds` if none is cut short or skipped."""
        self._count, self._done = count, 0
        self._expected, self._expected_of_done = seconds, 0
        self._started = self._shown = time.monotonic()
        estimate = f", up to {duration(seconds)}" if seconds >= _SECONDS_WORTH_AN_ESTIMATE else ""
        if count:
            self.say(f"{label}: {counted(count, unit)}{estimate}")

    def advance(self, seconds: float = 0) -> None:
        """Count one step as done. `seconds` is its share of the stage's expected time."""
        self._done += 1
        now = time.monotonic()
        if self._done == 1:  # It includes the start of pytest, which says nothing of the pace.
            self._started, self._expected = now, self._expected - seconds
            return
        self._expected_of_done += seconds
        interval = _SECONDS_BETWEEN_REDRAWS if self._is_terminal else SECONDS_BETWEEN_LOG_LINES
        if self._done >= self._count or now - self._shown < interval:
            return
        self._shown = now
        share = (self._done - 1) / (self._count - 1)
        if self._expected > 0 and self._expected_of_done:
            share = self._expected_of_done / self._expected
        left = (now - self._started) * max(1 / share - 1, 0)
        text = f"  {self._done} of {self._count}, about {duration(left)} left"
        self._write(text if self._is_terminal else text + "\n")

    def end_stage(self) -> None:
        self._write("")

    def _write(self, text: str) -> None:
        with suppress(OSError):  # The terminal may have been closed, and teardown must go on.
            print(_CLEAR_LINE * self._is_terminal + text, end="", file=sys.stderr, flush=True)


def duration(seconds: float) -> str:
    """Return a rough duration, such as "40 s" or "3 min"."""
    return f"{max(seconds, 1):.0f} s" if seconds < 100 else f"{seconds / 60:.0f} min"
