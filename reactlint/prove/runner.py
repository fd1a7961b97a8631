"""Run trials under a project's pytest, starting it again after each hang or crash."""

import json
import os
import shutil
import signal
import time
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from reactlint.base.errors import ReactlintError
from reactlint.prove import probe
from reactlint.prove.probe.sleeps import LATE, MOST_DELAY
from reactlint.prove.process import started
from reactlint.prove.trials import Event, Outcome, Recorder, Trial

_PACKAGE = "_reactlint_probe"
# The import path ends up as that of `python -m pytest`; a final slash marks what that adds.
_BOOTSTRAP = f"""\
import os, sys
sys.path[:] = [os.path.dirname(sys.argv[1]), *(it or os.getcwd() + os.sep for it in sys.path)]
import {_PACKAGE}
del sys.path[0]
from {_PACKAGE}.plugin import main
main()
"""
_FIRST_LIMIT = 60
_LIMIT_BETWEEN_TESTS = 120
_LIMIT_TO_EXIT = 2
_SLACK, _SLOWDOWN = 5, 3
_BRIEF_SLACK, _BRIEF_SLOWDOWN = 1, 2
_INTERNAL_OR_USAGE_ERROR = (3, 4)
_POLL = 0.05
_LINES_OF_OUTPUT = 12


class PytestFailed(ReactlintError):
    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message)
        self.output = output


class Command(NamedTuple):
    python: str
    folder: str
    arguments: tuple[str, ...]
    timeout: float | None
    wait_helpers: str


class Pytest:
    def __init__(self, command: Command, scratch: Path) -> None:
        self._command, self._scratch = command, scratch
        shutil.copytree(probe.__path__[0], scratch / _PACKAGE)
        self.files: dict[str, str] = {}
        """The file of each chosen test from the suite's folder, in the order in which they run."""
        self.baseline: dict[str, Outcome] = {}
        self.uncollected: list[Event] = []
        self.has_wait_helpers = False
        self.start_up = self._overhead = 0.0
        self._numbers = count()

    def survey(
        self, sources: Mapping[str, str], names: Mapping[str, set[str]], named: set[str]
    ) -> Generator[str]:
        """Run the tests that go by these names, as they are.

        It yields once they are collected, and after each test.
        """
        files = {path: os.path.relpath(path, self._command.folder) for path in names}
        plan = {
            "names": {files[path]: list(words) for path, words in names.items()},
            "found": [_as_argument(files[path]) for path in names.keys() - named],
            "wait_helpers": self._command.wait_helpers,
        }
        began = time.monotonic()
        session = self._session(
            sources, list(files.values()), plan, lambda it: self._limit(Trial(it))
        )
        with closing(session):
            for step in session:
                if isinstance(step, tuple):
                    self.baseline[step[0]] = step[1]
                    yield step[0]
                elif step["kind"] == "uncollected":
                    self.uncollected.append(step)
                else:
                    self.files, self.has_wait_helpers = step["tests"], step["has_helpers"]
                    self.start_up = time.monotonic() - began
                    yield ""
        rest = [Trial(test) for test in self.files if test not in self.baseline]
        for trial, outcome in self.run(sources, rest):
            self.baseline[trial.test] = outcome
            yield trial.test

    def run(
        self,
        sources: Mapping[str, str],
        trials: list[Trial],
        is_wanted: Callable[[Trial], bool] = lambda _: True,
        is_brief: bool = False,
    ) -> Iterator[tuple[Trial, Outcome]]:
        """In the order given. `is_wanted` may change its mind as the outcomes come.

        With `is_brief`, a test is cut off as soon as it is clearly overdue.
        """
        # A trial is called off by making its file.
        left = {self._scratch / f"off-{next(self._numbers)}": it for it in trials}
        while left := {file: it for file, it in left.items() if is_wanted(it)}:
            before = len(left)
            for trial, outcome in self._work_off(sources, left, is_brief):
                if not is_wanted(trial):
                    continue
                yield trial, outcome
                if not outcome.passed:
                    for file in [file for file, it in left.items() if not is_wanted(it)]:
                        file.touch()
            if len(left) == before:
                raise self._failure("ran no test")

    def _work_off(
        self, sources: Mapping[str, str], left: dict[Path, Trial], is_brief: bool
    ) -> Iterator[tuple[Trial, Outcome]]:
        """Take from `left` as many as one process gets through."""

        def next_of(test: str) -> Path:
            return next(file for file, it in left.items() if it.test == test)

        def limit_of(test: str) -> float:
            return self._limit(left[next_of(test)], is_brief)

        files = list(dict.fromkeys(self.files[it.test] for it in left.values()))
        trials = [
            {"test": it.test, "sleeps": list(it.sleeps), "mode": it.mode, "called_off": str(file)}
            for file, it in left.items()
        ]
        cause = "it was not collected again under the same id"
        with closing(self._session(sources, files, {"trials": trials}, limit_of)) as session:
            for step in session:
                if isinstance(step, tuple):
                    yield left.pop(next_of(step[0])), step[1]
                elif step["kind"] == "uncollected":
                    cause = step["message"]
                else:
                    for file in [file for file, it in left.items() if it.test not in step["tests"]]:
                        yield left.pop(file), Outcome("absent", cause)

    def _session(
        self,
        sources: Mapping[str, str],
        files: list[str],
        extra: dict[str, Any],
        limit_of: Callable[[str], float],
    ) -> Generator[Event | tuple[str, Outcome]]:
        """What one process collected, and each test with its outcome."""
        command, events = self._command, self._scratch / "events"
        events.write_bytes(b"")
        plan = {
            "argv": ["--rootdir=.", *map(_as_argument, files), *command.arguments],
            "sources": {os.path.realpath(path): text for path, text in sources.items()},
            "trials": [],
            "events": str(events),
            "cache": str(self._scratch / "cache"),
            "names": None,
            "found": [],
            "wait_helpers": "",
            **extra,
        }
        (plan_file := self._scratch / "plan").write_text(json.dumps(plan))
        argv = [command.python, "-B", "-c", _BOOTSTRAP, str(plan_file)]
        recorder, status, unread, has_collected = Recorder(), None, b"", False
        idle_limit = max(_LIMIT_BETWEEN_TESTS, command.timeout or 0)
        since, limit = time.monotonic(), idle_limit
        with (
            started(argv, command.folder, self._scratch / "output") as child,
            events.open("rb") as log,
        ):
            while status is None and time.monotonic() - since < limit:
                status = child.status(_POLL)
                *lines, unread = (unread + log.read()).split(b"\n")
                for event in map(json.loads, lines):
                    kind = event["kind"]
                    if kind in ("collected", "uncollected"):
                        has_collected |= kind == "collected"
                        yield event
                    elif finished := recorder.take(event):
                        since, limit = time.monotonic(), idle_limit
                        self._overhead = max(self._overhead, recorder.overhead)
                        yield finished
                    elif kind == "started":
                        since, limit = time.monotonic(), limit_of(recorder.test)
                    elif kind == "over":
                        since, limit = time.monotonic(), _LIMIT_TO_EXIT
        if recorder.test:
            recorder.outcome.spoil("failed", _ending(status, limit))
            recorder.outcome.is_cut_off = status is None
            recorder.outcome.seconds = time.monotonic() - since
            yield recorder.test, recorder.outcome
        elif not has_collected or status in _INTERNAL_OR_USAGE_ERROR:
            raise self._failure("hung" if status is None else "cannot run")

    def _limit(self, trial: Trial, is_brief: bool = False) -> float:
        timeout, usual = self._command.timeout, self.baseline.get(trial.test)
        if not usual:
            return timeout or _FIRST_LIMIT
        seconds = usual.seconds + self._overhead
        limit = timeout or _SLACK + _SLOWDOWN * seconds
        if is_brief:
            # Cutting a test off sooner than this would cost more than it saves.
            limit = min(limit, self.start_up + _BRIEF_SLACK + _BRIEF_SLOWDOWN * seconds)
        return limit + (MOST_DELAY * len(trial.sleeps) if trial.mode == LATE else 0)

    def _failure(self, problem: str) -> PytestFailed:
        lines = (self._scratch / "output").read_text(errors="replace").strip().splitlines()
        if lines[-1:] == ["ModuleNotFoundError: No module named 'pytest'"]:
            advice = "install the test dependencies, or name another environment with --python"
            return PytestFailed(f"pytest is not installed for {self._command.python}; {advice}")
        return PytestFailed(
            f"pytest {problem} under {self._command.python}; --python names another environment",
            "\n".join(lines[-_LINES_OF_OUTPUT:]),
        )


def _as_argument(file: str) -> str:
    """Relative, as pytest refuses a `[` anywhere in a path; and never like an option."""
    return os.path.join(os.curdir, file)


def _ending(status: int | None, limit: float) -> str:
    if status is None:
        return f"it hung, and was cut off after {limit:.3g} s"
    cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
    return f"it ended the pytest process ({cause})"
