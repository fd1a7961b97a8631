"""Name the place in the code at which a delay can be injected, and the test's line to blame."""

from __future__ import annotations

import os
import sys
import sysconfig
from types import FrameType
from typing import Any, NamedTuple

TEST, OTHER, RUNTIME = "test", "other", "runtime"
CLOCK_TICK = 0.0156
"""The resolution of the clocks on Windows before Python 3.13."""
LAGGING_CLOCK = "lagging-clock"
"""The place of a coarse clock's control trial, in which the wall clock is fine but a tick slow."""
_RUNNER_PACKAGES = {"_pytest", "pluggy", "pytest_asyncio", __name__.partition(".")[0]}


class Place(NamedTuple):
    key: str
    """It is the same in every run of the test."""
    blamed: tuple[str, int] | None
    """The innermost line of test code that led here."""
    source: tuple[str, int] | None
    """The innermost line outside the standard library."""


class Places:
    def __init__(self, test_files: list[str]) -> None:
        self._test_files = set(test_files)
        self._standard_library = os.path.realpath(sysconfig.get_path("stdlib")) + os.sep
        self._roles: dict[str, str] = {}
        self._realpath = os.path.realpath

    def role_of(self, frame: FrameType) -> str:
        """Return TEST for test code, RUNTIME for Python's or pytest's own, and otherwise OTHER."""
        file = frame.f_code.co_filename
        if file not in self._roles:
            self._roles[file] = RUNTIME  # A test's mock may lead back here.
            package = str(frame.f_globals.get("__name__")).partition(".")[0]
            self._roles[file] = self._classify(file, package)
        return self._roles[file]

    def _classify(self, file: str, package: str) -> str:
        if file in self._test_files:
            return TEST
        if file.startswith("<") or package in _RUNNER_PACKAGES:
            return RUNTIME
        try:
            real = self._realpath(file)
        except Exception:  # A test has mocked the file system.
            real = file
        if real in self._test_files:
            return TEST
        is_standard = str(real).startswith(self._standard_library) and "-packages" not in real
        return RUNTIME if is_standard else OTHER

    def here(self) -> Place:
        """Return the place that the current thread has reached."""
        return self._place_of(sys._getframe(1))

    def line_of_test(self, coroutine: Any, thread: int | None) -> tuple[str, int] | None:
        """Return the line at which the test waits, given its coroutine if it is an async test."""
        line = None
        while getattr(coroutine, "cr_frame", None):
            frame = coroutine.cr_frame
            if self.role_of(frame) == TEST:
                line = frame.f_code.co_filename, frame.f_lineno
            coroutine = coroutine.cr_await
        return line or self._place_of(sys._current_frames().get(thread or 0)).blamed

    def _place_of(self, frame: FrameType | None) -> Place:
        source, test_lines = None, []
        while frame:
            role = self.role_of(frame)
            if role != RUNTIME:
                line = frame.f_code.co_filename, frame.f_lineno
                source = source or line
                if role == TEST:
                    test_lines.append(line)
            frame = frame.f_back
        # The outermost line tells two calls of one helper apart.
        key = repr([source, *test_lines[:1], *test_lines[-1:]])
        return Place(key, test_lines[0] if test_lines else None, source)
