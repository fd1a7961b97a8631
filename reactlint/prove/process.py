"""Watch one pytest process, and stop it without cutting a teardown short."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from reactlint.base.errors import ReactlintError
from reactlint.base.findings import shown_path
from reactlint.prove import keeper
from reactlint.prove.interrupts import Interrupts
from reactlint.prove.probe.events import COLLECTION, EXIT, SET_UP, TEARDOWN
from reactlint.prove.progress import Progress
from reactlint.prove.trials import Event

TEARDOWN_LIMIT = 60.0
"""The seconds that each fixture gets for its teardown, unless `--timeout` is longer."""
SECONDS_TO_UNWIND = 10.0
"""How long an interrupted test gets for its `finally` blocks before it is interrupted again."""
_COLLECTION_LIMIT = 300.0
_SECONDS_FOR_STUCK_THREADS = 3.0
_MOST_INTERRUPTS = 3
_SHORTEST_POLL, _LONGEST_POLL = 0.0002, 0.004


class TeardownLost(ReactlintError):
    """A teardown did not finish, so another trial could destroy what it should have restored."""

    def __init__(self, problem: str) -> None:
        super().__init__(f"{problem}. The run was stopped; check what was left behind")


class PytestProcess:
    def __init__(self, timeout: float | None, interrupts: Interrupts, progress: Progress) -> None:
        self._interrupts, self._progress = interrupts, progress
        self.teardown_limit = max(TEARDOWN_LIMIT, timeout or 0)
        self._deadline = time.monotonic() + max(_COLLECTION_LIMIT, timeout or 0)
        self._phase, self._teardown_name = "", ""
        self._test, self._test_limit = "", 0.0
        self._owed: dict[int, Event] = {}
        """The fixtures whose teardown has not run yet."""
        self._interrupts_seen = self._attempts = 0
        self._has_failures = False
        self._loss = ""
        self.is_stopping = False
        self.status: int | None = None
        """pytest's exit status, once it has ended."""

    def run(
        self, command: list[str], events: Path, output: Path, listen: Callable[[Event], None]
    ) -> None:
        """Run the command to its end, and pass each event to `listen`.

        A test that exceeds its limit is announced by a `hung` event, and is the process's last.
        """
        with self._interrupts.deferred(), events.open("rb") as log, output.open("wb") as sink:
            self._keeper = subprocess.Popen(
                [sys.executable, "-P", keeper.__file__, str(self.teardown_limit), *command],
                env=environment_for(command[0]),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=sink,
                bufsize=0,
                # The terminal's signals must reach neither pytest nor a fixture's server.
                start_new_session=True,
            )
            self._read, self._unread = log.read, b""
            with self._keeper:
                try:
                    self._watch(listen)
                except BaseException:
                    self._stop()
                    self._watch(lambda _: None)
                    raise
                printed = self._keeper.communicate()[0]
            self.status = int(printed) if printed else None
            self._raise_if_teardown_was_lost()

    def answer(self, byte: bytes) -> None:
        assert self._keeper.stdin
        with suppress(OSError):  # The process has just ended.
            self._keeper.stdin.write(byte)

    def limit_test(self, seconds: float) -> None:
        """Set how long the test that has just started may take, without its teardown."""
        self._test_limit = seconds
        self._allow(seconds)

    def _allow(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds

    def _watch(self, listen: Callable[[Event], None]) -> None:
        last_event = time.monotonic()
        while True:
            has_ended = self._keeper.poll() is not None
            *lines, self._unread = (self._unread + self._read()).split(b"\n")
            for event in map(json.loads, lines):
                self._track(event)
                listen(event)
                last_event = time.monotonic()
            if has_ended:
                return
            if self._interrupts.count > self._interrupts_seen:
                self._interrupts_seen = self._interrupts.count
                self._progress.say("Stopping as soon as the fixtures are torn down.")
                self._stop()
            if time.monotonic() > self._deadline:
                self._on_deadline(listen)
            # The probe waits for an answer before each trial, so quick tests need quick polls.
            silence = time.monotonic() - last_event
            time.sleep(min(max(silence / 10, _SHORTEST_POLL), _LONGEST_POLL))

    def _track(self, event: Event) -> None:
        match event["kind"]:
            case "ready":
                self._phase = COLLECTION
            case "started":
                self._test = event["test"]
            case "outcome":
                self._has_failures |= event["status"] == "failed"
            case "owed":
                self._owed[event["key"]] = event
            case "settled":
                self._owed.pop(event["key"], None)
            case "unrestored":
                problem = f"the set-up of {event['name']} failed after it had changed"
                file = shown_path(event["file"])
                self._loss = self._loss or f"{problem} {file}, so its teardown cannot run"
                self._stop()
            case "phase":
                self._enter(event["phase"], event["name"])

    def _enter(self, phase: str, name: str) -> None:
        previous, self._phase, self._teardown_name = self._phase, phase, name
        if phase == TEARDOWN:
            self._attempts = 0
            self._allow(self.teardown_limit + 1)
        elif phase == EXIT:
            # After a failure, a thread may be waiting for a step that the test never got to.
            self._allow(_SECONDS_FOR_STUCK_THREADS if self._has_failures else self.teardown_limit)
        elif previous == TEARDOWN:
            self._allow(SECONDS_TO_UNWIND if self.is_stopping else max(self._test_limit, 1))

    def _stop(self) -> None:
        if self.is_stopping:
            return
        self.is_stopping = True
        # Before the probe is ready, none of the project's code has run.
        self.answer(keeper.INTERRUPT if self._phase else keeper.KILL)
        if self._phase != TEARDOWN:
            self._allow(SECONDS_TO_UNWIND)

    def _on_deadline(self, listen: Callable[[Event], None]) -> None:
        if self._phase == TEARDOWN:
            name = self._teardown_name or self._latest_owed() or self._test
            limit = f"{self.teardown_limit:g} s"
            self._loss = self._loss or f"the teardown of {name} did not finish within {limit}"
        elif self._phase != EXIT and not self.is_stopping:
            listen({"kind": "hung", "limit": self._test_limit})
            self._stop()
            return
        elif self._phase == SET_UP:
            for fixture in self._owed.values():
                if not fixture["is_set_up"]:
                    problem = f"the set-up of {fixture['name']} hung, so its teardown cannot run"
                    self._loss = self._loss or problem
        self.is_stopping = True
        self._attempts += 1
        if self._attempts < _MOST_INTERRUPTS:
            self.answer(keeper.INTERRUPT)
        else:
            lost = f", before the teardown of {self._latest_owed()}" if self._owed else ""
            self._loss = self._loss or f"{self._test or 'pytest'} had to be killed{lost}"
            self.answer(keeper.KILL)
        self._allow(SECONDS_TO_UNWIND)

    def _latest_owed(self) -> str:
        return next((fixture["name"] for fixture in reversed(self._owed.values())), "")

    def _raise_if_teardown_was_lost(self) -> None:
        if self._loss:
            raise TeardownLost(self._loss)
        if self._owed:
            names = ", ".join(fixture["name"] for fixture in self._owed.values())
            raise TeardownLost(f"pytest ended in {self._test}, before the teardown of {names}")


def environment_for(python: str) -> dict[str, str]:
    """Return the variables with the interpreter's folder first on PATH, as if it were activated."""
    return {**os.environ, "PATH": os.pathsep.join([os.path.dirname(python), *os.get_exec_path()])}
