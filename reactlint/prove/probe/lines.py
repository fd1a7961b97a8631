"""Record which lines of the project each test runs, in every thread that works for it."""

from __future__ import annotations

import os
import sys
import threading
from functools import partial
from types import CodeType, FrameType
from typing import Any

from .events import CALL, SET_UP
from .fixtures import Fixtures
from .phases import Phases

# Tracing slows a hot loop many times over, so a function is dropped after this many lines.
_MOST_LINES_PER_FUNCTION = 5000


class _Trace:
    """The lines that one run of a test has reached."""

    def __init__(self) -> None:
        self.lines: set[tuple[str, int]] = set()
        self.counts: dict[CodeType, int] = {}

    def on_event(self, frame: FrameType, event: str, _argument: object) -> Any:
        if event == "line":
            code = frame.f_code
            self.lines.add((code.co_filename, frame.f_lineno))
            self.counts[code] = count = self.counts.get(code, 0) + 1
            if count > _MOST_LINES_PER_FUNCTION:
                frame.f_trace_lines = False
        return self.on_event


class Lines:
    """The record covers a test and the set-up of its own fixtures, as the delays do."""

    def __init__(self, project_folder: str, phases: Phases, fixtures: Fixtures) -> None:
        self._folder, self._fixtures = os.path.join(project_folder, ""), fixtures
        # The project's own packages count wherever they are installed.
        folders = filter(os.path.isdir, (project_folder, os.path.join(project_folder, "src")))
        self._packages = {
            name
            for folder in folders
            for name in os.listdir(folder)
            if os.path.isfile(os.path.join(folder, name, "__init__.py"))
        }
        self._is_in_project: dict[str, bool] = {}
        self._thread = threading.local()
        self._trace: _Trace | None = None
        self._is_wanted = self._is_on = False
        phases.listeners.append(self._on_phase)

    def begin(self, item: Any, trial: dict[str, Any]) -> None:
        self._trace, self._is_wanted = _Trace(), trial["records_lines"]

    def end(self) -> dict[str, Any]:
        trace, self._trace = self._trace, None
        self._on_phase("")
        by_file: dict[str, list[int]] = {}
        for file, line in trace.lines.copy() if trace else ():
            by_file.setdefault(file, []).append(line)
        return {"lines": by_file}

    @property
    def is_leftover_thread(self) -> bool:
        """Return True if an earlier test started this thread for itself."""
        return getattr(self._thread, "owner", None) not in (None, self._trace)

    def thread_starts(self) -> None:
        """Trace the thread that is about to start, for this test or for all that share it."""
        owner = None if self._fixtures.shared_in_set_up else self._trace
        threading.settrace(partial(self._on_first_call, getattr(self._thread, "owner", owner)))

    def _on_phase(self, phase: str) -> None:
        self._is_on = phase in (SET_UP, CALL) and self._trace is not None and self._is_wanted
        sys.settrace(self._on_call if self._is_on else None)

    def _on_first_call(self, owner: _Trace | None, *_: object) -> None:
        self._thread.owner = owner
        sys.settrace(self._on_call)

    def _on_call(self, frame: FrameType, _event: str, _argument: object) -> Any:
        is_in_project = self._is_in_project.get(frame.f_code.co_filename)
        if is_in_project is False:
            return None
        trace = self._trace
        if not (self._is_on and trace) or not (is_in_project or self._classify(frame)):
            return None
        is_hot = trace.counts.get(frame.f_code, 0) > _MOST_LINES_PER_FUNCTION
        if is_hot or self._fixtures.shared_in_set_up or self.is_leftover_thread:
            return None
        return trace.on_event

    def _classify(self, frame: FrameType) -> bool:
        file = frame.f_code.co_filename
        self._is_in_project[file] = False  # A test's mock may lead back here.
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        is_inside = file.startswith(self._folder) and "-packages" + os.sep not in file
        self._is_in_project[file] = (is_inside or package in self._packages) and file[-3:] == ".py"
        return self._is_in_project[file]
