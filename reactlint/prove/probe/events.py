"""The probe's connection to reactlint, and the terms that both use."""

from __future__ import annotations

import json
import os
import time

# The phases of a pytest process. Only a test's own code and the collection are interrupted at once.
COLLECTION, SET_UP, CALL, TEARDOWN, EXIT = "collection", "set-up", "call", "teardown", "exit"
# reactlint's answers when the probe asks whether a trial is still wanted.
RUN, SKIP = b"r", b"s"
# The modes of a trial: no change, a forced check, and the kinds of delay.
PLAIN = "plain"
FORCE_ASSERTION, FORCE_PYTEST_FAILURE = "force-assertion", "force-pytest-failure"
TIMER, THREAD, WAKE, COARSE_CLOCK = "timer", "thread", "wake", "coarse-clock"
# When every place is delayed in one run, the delays add up to at most this many times the length.
DELAYS_PER_RUN = 2
# The built-in name by which instrumented tests find the instrument for checks.
CHECKS = "__reactlint_checks__"
# Among the names that select tests, this one selects a whole file.
EVERY_TEST = "*"


class Events:
    """Appends one line of JSON to a file for each event, so that a crash loses nothing."""

    def __init__(self, path: str) -> None:
        # The instance holds these functions, so that no mock or frozen clock can replace them.
        self._write, self._read, self.now = os.write, os.read, time.perf_counter
        self._encode = json.JSONEncoder().encode
        self._file = os.open(path, os.O_WRONLY | os.O_APPEND)
        # The answers arrive on standard input, which the tests must not be able to consume.
        self._answers = os.dup(0)
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)

    def send(self, kind: str, **fields: object) -> None:
        line = self._encode({"kind": kind, "at": self.now(), **fields}) + "\n"
        self._write(self._file, line.encode())

    def is_wanted(self, trial: int) -> bool:
        """Return True if reactlint, having seen every outcome so far, still wants this trial."""
        self.send("asks", trial=trial)
        return self._read(self._answers, 1) == RUN
