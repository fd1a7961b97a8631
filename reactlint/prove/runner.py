"""Run trials under a project's pytest, starting it again after each hang or crash."""

import json
import os
import shutil
import signal
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from reactlint.base.errors import ReactlintError
from reactlint.prove import probe
from reactlint.prove.interrupts import Interrupts
from reactlint.prove.probe.events import DELAYS_PER_RUN, RUN, SKIP
from reactlint.prove.probe.sleeps import LATE, MOST_DELAY
from reactlint.prove.process import PytestProcess
from reactlint.prove.progress import Progress
from reactlint.prove.trials import Event, Function, Outcome, Recorder, Trial

Record = Callable[[Trial, Outcome], None]

_PACKAGE = "_reactlint_probe"
# Python's collector is kept away from pytest's own objects, which makes each start quicker.
# The import path ends up as that of `python -m pytest`; a final slash marks what that adds.
_BOOTSTRAP = f"""\
import gc, os, sys
gc.disable()
sys.path[:] = [os.path.dirname(sys.argv[1]), *(p or os.getcwd() + os.sep for p in sys.path)]
import {_PACKAGE}
del sys.path[0]
from {_PACKAGE}.bytecode import Bytecode
bytecode = Bytecode(os.path.join(os.path.dirname(sys.argv[1]), "bytecode"))
bytecode.serve_imports()
from {_PACKAGE}.plugin import main
gc.freeze()
gc.enable()
main(bytecode)
"""
_FIRST_LIMIT = 60
_SLACK, _SLOWDOWN = 5, 3
_BRIEF_SLACK, _BRIEF_SLOWDOWN = 1, 2
_LINES_OF_OUTPUT = 12


class PytestFailed(ReactlintError):
    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message)
        self.output = output


class Command(NamedTuple):
    """How to start pytest. It runs in the working folder, with the user's own arguments."""

    python: str
    arguments: tuple[str, ...]
    timeout: float | None


class Setup(NamedTuple):
    """What the probe does in every process of a run."""

    sources: Mapping[str, str] = {}
    """The text to import in place of each of these files."""
    wait_helpers: str = ""
    """A module for which to find out whether the tests can import it."""
    judges_xfail: bool = False
    """Whether a test that is expected to fail counts as passed or failed, and not as skipped."""
    largest_delay: float = 0
    """If it is not zero, the probe records the places for delays and can inject them."""
    test_files: Sequence[str] = ()
    """The real paths of the files whose lines a delay can be blamed on."""
    shows_output: bool = False
    project_folder: str = ""
    """With it and the delays, the probe records what takes part in a test."""


class Pytest:
    def __init__(
        self,
        command: Command,
        setup: Setup,
        scratch: Path,
        interrupts: Interrupts,
        progress: Progress,
    ) -> None:
        self.command, self._setup, self._scratch = command, setup, scratch
        self._interrupts, self.progress = interrupts, progress
        shutil.copytree(probe.__path__[0], scratch / _PACKAGE)
        self.tests: dict[str, Event] = {}
        """The chosen tests in the order in which they run, each with the probe's description."""
        self.roots: list[str] = []
        """The paths at which pytest began to collect. It is empty until the tests are collected."""
        self.baseline: dict[str, Outcome] = {}
        """The outcome of each test's first, plain run."""
        self.uncollected: list[Event] = []
        self.deselected: set[Function] = set()
        """The functions of which pytest left out a test, as with `-k`."""
        self.substituted: set[str] = set()
        """The real paths of the files that were imported with the probe's calls in them."""
        self.single_use: set[str] = set()
        """The tests that cannot run twice in a process. Each of their trials gets a new one."""
        self.has_wait_helpers = False
        self.start_up = 0.0
        """The seconds from starting pytest to its first test."""
        self._shared_seconds = 0.0

    def survey(
        self,
        names: Mapping[str, Collection[str]] | None = None,
        functions: Collection[Function] | None = None,
    ) -> None:
        """Collect the tests, and run each of them once as it is.

        `names` narrows them to some files, and there to the tests, classes and fixtures named.
        `functions` narrows them to the tests that those define.
        """
        began = time.monotonic()

        def listen(event: Event) -> None:
            if event["kind"] == "uncollected":
                self.uncollected.append(event)
            elif event["kind"] == "substituted":
                self.substituted.add(event["file"])
            elif event["kind"] == "has-helpers":
                self.has_wait_helpers = True
            elif event["kind"] == "collected":
                self.tests, self.roots = event["tests"], event["roots"]
                self.deselected = set(map(tuple, event["deselected"]))
                self.start_up = time.monotonic() - began
                self.progress.start_stage("Running the tests as they are", len(self.tests), "test")

        def record(trial: Trial, outcome: Outcome) -> None:
            self.baseline[trial.test] = outcome
            self.progress.advance()

        def first_run_of(test: str) -> Trial:
            return Trial(test, records_lines=True)

        plan: dict[str, Any] = {"functions": None if functions is None else list(functions)}
        if names is not None:
            plan |= {"files": list(names), "names": {file: list(names[file]) for file in names}}
        try:
            self._run_process(plan, listen, first_run_of, record)
            rest = [first_run_of(test) for test in self.tests if test not in self.baseline]
            self._run_batch(rest, record, lambda _: True, False, self._setup.sources)
        finally:
            self.progress.end_stage()

    def run(
        self,
        label: str,
        batches: Sequence[Sequence[Trial]],
        record: Record,
        is_wanted: Callable[[Trial], bool] = lambda _: True,
        is_brief: bool = False,
        sources: Mapping[str, str] | None = None,
    ) -> None:
        """Run each batch in a process of its own, in order, and `record` each outcome.

        `is_wanted` is asked just before each trial. With `is_brief`, a test counts as hung as
        soon as it is clearly overdue.
        """
        trials = [trial for batch in batches for trial in batch]
        expected = sum(map(self._expected_seconds, trials))
        self.progress.start_stage(label, len(trials), "trial", expected)

        def record_and_count(trial: Trial, outcome: Outcome) -> None:
            record(trial, outcome)
            self.progress.advance(self._expected_seconds(trial))

        def is_wanted_or_counted(trial: Trial) -> bool:
            if not (wanted := is_wanted(trial)):
                self.progress.advance(self._expected_seconds(trial))
            return wanted

        sources = self._setup.sources if sources is None else sources
        try:
            for batch in batches:
                self._run_batch(batch, record_and_count, is_wanted_or_counted, is_brief, sources)
        finally:
            self.progress.end_stage()

    @property
    def output(self) -> str:
        """Return what the latest pytest process printed."""
        return (self._scratch / "output").read_text(errors="replace")

    def in_order(self, trials: Collection[Trial]) -> list[Trial]:
        """Return the trials in the order in which pytest runs their tests."""
        order = {test: position for position, test in enumerate(self.tests)}
        return sorted(trials, key=lambda trial: (order[trial.test], sorted(trial.sites), trial))

    def _expected_seconds(self, trial: Trial) -> float:
        return self.baseline[trial.test].seconds + trial.delay

    def _run_batch(
        self,
        trials: Sequence[Trial],
        record: Record,
        is_wanted: Callable[[Trial], bool],
        is_brief: bool,
        sources: Mapping[str, str],
    ) -> None:
        left = list(trials)
        while left:
            if not is_wanted(left[0]):  # No process is started for nothing.
                del left[0]
                continue
            before = len(left)
            left = self._run_until_stopped(left, record, is_wanted, is_brief, sources)
            if len(left) == before:
                raise self._failure("ran no test")

    def _run_until_stopped(
        self,
        trials: list[Trial],
        record: Record,
        is_wanted: Callable[[Trial], bool],
        is_brief: bool,
        sources: Mapping[str, str],
    ) -> list[Trial]:
        """Run trials in one process, and return those that have to wait for the next."""
        left = dict(enumerate(trials))
        used_up: set[str] = set()
        running = 0
        why_absent = "it was not collected again under the same id"

        def listen(event: Event) -> bytes | None:
            nonlocal running, why_absent
            if event["kind"] == "uncollected":
                why_absent = event["message"]
            elif event["kind"] == "collected":
                for position, trial in enumerate(trials):
                    if trial.test not in event["tests"]:
                        record(left.pop(position), Outcome("absent", why_absent))
            elif event["kind"] == "asks":
                running = event["trial"]
                if left[running].test in used_up:
                    return SKIP
                if is_wanted(left[running]):
                    used_up.update({left[running].test} & self.single_use)
                    return RUN
                del left[running]
                return SKIP
            return None

        plan = {
            "files": list({self.tests[trial.test]["file"] for trial in trials}),
            "trials": [self._described(trial) for trial in trials],
            "sources": sources,
        }
        self._run_process(
            plan,
            listen,
            lambda _: trials[running],
            lambda _, outcome: record(left.pop(running), outcome),
            is_brief,
        )
        return list(left.values())

    def _described(self, trial: Trial) -> dict[str, Any]:
        """Return a trial as the probe reads it, with what took part in its test's first run."""
        usual = self.baseline.get(trial.test, Outcome()).observed.get("participants")
        return {**trial._asdict(), "sites": list(trial.sites), "usual_participants": usual}

    def _run_process(
        self,
        plan: dict[str, Any],
        listen: Callable[[Event], bytes | None],
        trial_of: Callable[[str], Trial],
        record: Record,
        is_brief: bool = False,
    ) -> None:
        """Run one process. What `listen` returns for an event is the answer to the probe."""
        process = PytestProcess(self.command.timeout, self._interrupts, self.progress)
        # The exit status says little, because plugins change it.
        recorder, is_working = Recorder(), False

        def on_event(event: Event) -> None:
            nonlocal is_working
            if event["kind"] in ("collected", "internal-error"):
                is_working = event["kind"] == "collected"
            if self._interrupts.count or (process.is_stopping and not recorder.test):
                # What happens to a test from here on says nothing about it.
                if event["kind"] == "asks":
                    process.answer(SKIP)
                return
            if answer := listen(event):
                process.answer(answer)
            test = recorder.test
            if outcome := recorder.take(event):
                self._shared_seconds = max(self._shared_seconds, recorder.shared_seconds)
                record(trial_of(test), outcome)
            elif event["kind"] == "started":
                process.limit_test(self._limit(trial_of(recorder.test), is_brief))

        events = self._scratch / "events"
        events.write_bytes(b"")
        command = self._command_for({**plan, "teardown_limit": process.teardown_limit})
        process.run(command, events, self._scratch / "output", on_event)
        if recorder.test:
            recorder.outcome.set_cause("failed", _describe_crash(process.status))
            record(trial_of(recorder.test), recorder.outcome)
        elif not is_working:
            raise self._failure("hung" if process.is_stopping else "stopped with an error")

    def _command_for(self, plan: dict[str, Any]) -> list[str]:
        """Write the plan for the probe, and return the command that carries it out."""
        plan = {
            **self._setup._asdict(),
            "argv": self.command.arguments,
            "events": str(self._scratch / "events"),
            "cache": str(self._scratch / "cache"),
            "files": None,
            "names": None,
            "functions": None,
            "trials": None,
            **plan,
        }
        plan["sources"] = {os.path.realpath(path): text for path, text in plan["sources"].items()}
        (plan_file := self._scratch / "plan").write_text(json.dumps(plan))
        return [self.command.python, "-B", "-c", _BOOTSTRAP, str(plan_file)]

    def _limit(self, trial: Trial, is_brief: bool) -> float:
        """Return the seconds after which the trial counts as hung."""
        timeout, usual = self.command.timeout, self.baseline.get(trial.test)
        if not usual:
            return timeout or _FIRST_LIMIT
        seconds = usual.seconds + self._shared_seconds
        limit = timeout or _SLACK + _SLOWDOWN * seconds
        if is_brief:
            # Stopping a test sooner would save less than starting pytest again costs.
            limit = min(limit, self.start_up + _BRIEF_SLACK + _BRIEF_SLOWDOWN * seconds)
        limit += DELAYS_PER_RUN * trial.delay
        return limit + (MOST_DELAY * len(trial.sites) if trial.mode == LATE else 0)

    def _failure(self, problem: str) -> PytestFailed:
        python = self.command.python
        lines = self.output.strip().splitlines()
        if lines[-1:] == ["ModuleNotFoundError: No module named 'pytest'"]:
            advice = "install the test dependencies, or name another environment with --python"
            return PytestFailed(f"pytest is not installed for {python}; {advice}")
        return PytestFailed(
            f"pytest {problem} under {python}; if that is the wrong Python, use --python",
            "\n".join(lines[-_LINES_OF_OUTPUT:]),
        )


def _describe_crash(status: int | None) -> str:
    cause = signal.strsignal(-status) if status and status < 0 else f"exit status {status}"
    return f"it ended the pytest process ({cause})"
