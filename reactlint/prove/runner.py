"""Run trials under a project's pytest, starting it again after each hang or crash."""

import json
import os
import shutil
import signal
import time
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing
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
        with closing(self._session(sources, list(files.values()), {}, plan)) as session:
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
    ) -> Iterator[tuple[Trial, Outcome]]:
        """In the order given, each test at most once. `is_wanted` is asked before each start."""
        left = {trial.test: trial for trial in trials}
        while left := {test: it for test, it in left.items() if is_wanted(it)}:
            files, count = list(dict.fromkeys(self.files[test] for test in left)), len(left)
            cause = "it was not collected again under the same id"
            with closing(self._session(sources, files, dict(left), {})) as session:
                for step in session:
                    if isinstance(step, tuple):
                        yield left.pop(step[0]), step[1]
                    elif step["kind"] == "uncollected":
                        cause = step["message"]
                    else:
                        for test in [it for it in left if it not in step["tests"]]:
                            yield left.pop(test), Outcome("absent", cause)
            if len(left) == count:
                raise self._failure("ran no test")

    def _session(
        self,
        sources: Mapping[str, str],
        files: list[str],
        trials: dict[str, Trial],
        extra: dict[str, Any],
    ) -> Generator[Event | tuple[str, Outcome]]:
        """What one process collected, and each test with its outcome."""
        command, events = self._command, self._scratch / "events"
        events.write_bytes(b"")
        plan = {
            "argv": ["--rootdir=.", *map(_as_argument, files), *command.arguments],
            "sources": {os.path.realpath(path): text for path, text in sources.items()},
            "trials": {it.test: (list(it.sleeps), it.mode) for it in trials.values()},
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
                        trial = trials.get(recorder.test, Trial(recorder.test))
                        since, limit = time.monotonic(), self._limit(trial)
                    elif kind == "over":
                        since, limit = time.monotonic(), _LIMIT_TO_EXIT
        if recorder.test:
            recorder.outcome.spoil("failed", _ending(status, limit))
            recorder.outcome.seconds = time.monotonic() - since
            yield recorder.test, recorder.outcome
        elif not has_collected or status in _INTERNAL_OR_USAGE_ERROR:
            raise self._failure("hung" if status is None else "cannot run")

    def _limit(self, trial: Trial) -> float:
        usual = self.baseline.get(trial.test)
        limit = _SLACK + _SLOWDOWN * (usual.seconds + self._overhead) if usual else _FIRST_LIMIT
        delay = MOST_DELAY * len(trial.sleeps) if trial.mode == LATE else 0
        return (self._command.timeout or limit) + delay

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
