"""Observe what takes part in a test: its event loop, timers, threads, sockets and processes."""

from __future__ import annotations

import asyncio
import math
import os
import sys
import threading
from collections.abc import Generator
from types import FrameType
from typing import Any
from weakref import WeakSet

import pytest

from .delays import Delays
from .events import CALL, SET_UP, TEARDOWN, Events
from .fixtures import Fixtures
from .lines import Lines
from .loops import has_timers, running_library
from .phases import Phases
from .places import RUNTIME
from .runners import describe_loop, has_virtual_clock

_AUDITED = {
    **dict.fromkeys(("socket.bind", "socket.connect", "socket.sendto"), "socket"),
    **dict.fromkeys(("subprocess.Popen", "os.fork", "os.posix_spawn", "os.system"), "process"),
}
_LOOP_PACKAGES = ("anyio", "looptime", "pytest_trio", "trio")
_ORIGIN = "_reactlint_source"
# `call_at` goes by the name of the patch around it.
_SCHEDULING_FUNCTIONS = ("call_later", "patched")


class ObservedDelays(Delays):
    """Injects the delays, and also reports what it meets at their places."""

    def __init__(
        self, plan: dict[str, Any], events: Events, phases: Phases, fixtures: Fixtures
    ) -> None:
        super().__init__(plan, phases, fixtures)
        self.lines = Lines(plan["project_folder"], phases, fixtures)
        self.participants = Participants(events, phases, self)

    def timer_armed(self, seconds: object) -> float:
        if isinstance(seconds, (int, float)) and 0 < seconds < math.inf:
            self.participants.add_timer(seconds)
        return super().timer_armed(seconds)

    def clock_read(self, caller: FrameType | None) -> None:
        if caller:
            self.participants.add_clock_reader(caller)
        super().clock_read(caller)

    def thread_started(self, thread: threading.Thread) -> tuple[str, str]:
        self.lines.thread_starts()
        vars(thread)[_ORIGIN] = self.participants.library_call()[1]
        self.participants.add("thread")
        return super().thread_started(thread)

    def job_submitted(self) -> str:
        self.participants.add("executor")
        return super().job_submitted()

    def woken(self, step: str, was_called: bool = True) -> str:
        if was_called and self.pauses.in_background:
            self.participants.add("thread")
        return super().woken(step, was_called)


class Participants:
    """What a shared fixture starts takes part in every test that uses the fixture."""

    def __init__(self, events: Events, phases: Phases, delays: ObservedDelays) -> None:
        self._events, self._phases, self._delays = events, phases, delays
        self._times = os.times
        self._of_shared_fixture: dict[str, set[str]] = {}
        self._shared_with_timers: set[str] = set()
        self._timers: dict[str, dict[str, Any]] = {}
        self._item: Any = None
        self._kinds: set[str] = set()
        self._loop: dict[str, Any] = {}
        self._asyncio_loop: Any = None
        self._call_start = 0.0
        self._clock_reader: tuple[str, int] | None = None
        self._earlier_tasks: WeakSet[asyncio.Task[Any]] = WeakSet()
        self._tasks_left = 0
        phases.listeners.append(self._on_phase)
        sys.addaudithook(self._on_audit_event)

    def begin(self, item: Any, trial: dict[str, Any]) -> None:
        self._item, self._kinds, self._loop, self._call_start = item, set(), {}, 0
        self._children_seconds, self._tasks_left = self._times()[2:4], 0
        self._clock_reader = None
        if not self._shared_kinds():  # A shared worker's timer may still be running.
            self._timers = {}

    def end(self) -> dict[str, Any]:
        # No audit event tells of a process that multiprocessing spawns.
        children = getattr(sys.modules.get("multiprocessing.process"), "_children", ())
        if children or self._times()[2:4] != self._children_seconds:
            self._kinds.add("process")
        loop, self._asyncio_loop = self._asyncio_loop, None
        if loop:
            self._loop["outlives_the_test"] = not loop.is_closed()
        observed = {
            "participants": sorted(self.kinds),
            "timers": list(self._timers.copy().values()),
            "loop": self._loop,
            "clock_reader": self._clock_reader,
            "call_start": self._call_start,
            "tasks_left": self._tasks_left,
        }
        self._item = None
        return observed

    @property
    def kinds(self) -> set[str]:
        """Return what has taken part in the running test so far."""
        return self._kinds | self._shared_kinds()

    def add(self, kind: str) -> None:
        # A virtual clock would stay on the loop of a unittest case during its teardown.
        is_on_its_loop = self._item is not None and self._loop.get("runner") == "unittest"
        if self._is_in_test() or (is_on_its_loop and not self._delays.lines.is_leftover_thread):
            self._kinds.add(kind)

    def add_clock_reader(self, frame: FrameType) -> None:
        """Record the first line that reads the real clock, in the project or in a library."""
        is_wanted = self._phases.current == CALL and not self._clock_reader
        if is_wanted and self._is_in_test() and not self._is_of_the_runtime(frame):
            self._clock_reader = frame.f_code.co_filename, frame.f_lineno

    def add_timer(self, seconds: float) -> None:
        """Record a timer, unless the test itself waits on it and so cannot sleep meanwhile."""
        if not self._is_in_test():
            return
        function, source = self.library_call()
        # `threading.Timer` waits where the project has no frame, so its thread's origin stands in.
        source = source or getattr(threading.current_thread(), _ORIGIN, None)
        if source and not self._is_wait_of_the_test(function):
            key, now = f"{source} {seconds:.2f}", self._events.now()
            earlier = self._timers.get(key, {"start": now, "times_armed": 0})
            self._timers[key] = {
                "source": source,
                "seconds": seconds,
                "start": earlier["start"],
                "due": now + seconds,
                "times_armed": earlier["times_armed"] + 1,
                "reads_a_queue": function == "get",
            }

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, Any, None]:
        if fixturedef.scope == "function":
            yield
            return
        earlier, self._kinds, start = self._kinds, set(), self._events.now()
        yield
        self._of_shared_fixture[fixturedef.argname], self._kinds = self._kinds, earlier
        if self._has_timer_running(armed_after=start):
            self._shared_with_timers.add(fixturedef.argname)

    def _has_timer_running(self, armed_after: float = 0) -> bool:
        now, timers = self._events.now(), self._timers.copy().values()
        return any(armed_after <= timer["start"] and now < timer["due"] for timer in timers)

    def _owner_of_waiting_timers(self) -> str:
        """Return which kind of fixture has left a timer on the loop: "shared", "own" or ""."""
        if not has_timers(asyncio._get_running_loop()):
            return ""
        if not self._shared_with_timers.isdisjoint(self._item.fixturenames):
            return "shared"
        return "own" if self._has_timer_running() else ""

    def _shared_kinds(self) -> set[str]:
        names = getattr(self._item, "fixturenames", ())
        return {kind for name in names for kind in self._of_shared_fixture.get(name, ())}

    def _is_in_test(self) -> bool:
        is_running = self._item is not None and self._phases.current in (SET_UP, CALL)
        return is_running and not self._delays.lines.is_leftover_thread

    def library_call(self) -> tuple[str, tuple[str, int] | None]:
        """Return the function of Python, trio or anyio that is running, and its caller's line."""
        frame: FrameType | None = sys._getframe()
        function = ""
        while frame:
            if not self._is_of_the_runtime(frame):
                return function, (frame.f_code.co_filename, frame.f_lineno)
            function, frame = frame.f_code.co_name, frame.f_back
        return function, None

    def _is_of_the_runtime(self, frame: FrameType) -> bool:
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        return self._delays.places.role_of(frame) == RUNTIME or package in _LOOP_PACKAGES

    def _is_wait_of_the_test(self, function: str) -> bool:
        if self._delays.pauses.in_background:
            return False
        is_in_test_task = getattr(self._phases.coroutine, "cr_running", False)
        return not running_library() or (is_in_test_task and function not in _SCHEDULING_FUNCTIONS)

    def _on_audit_event(self, event: str, _arguments: object) -> None:
        if event in _AUDITED:
            self.add(_AUDITED[event])

    def _on_phase(self, phase: str) -> None:
        if phase == CALL and self._item is not None:
            self._call_start = self._events.now()
            self._asyncio_loop = asyncio._get_running_loop()
            self._loop = describe_loop(self._item, self._owner_of_waiting_timers())
        if asyncio._get_running_loop() and phase == CALL:
            self._earlier_tasks = WeakSet(asyncio.tasks.all_tasks())
        elif asyncio._get_running_loop() and phase == TEARDOWN:
            self._tasks_left = len(asyncio.tasks.all_tasks().difference(self._earlier_tasks))
            if self._loop:  # The test may have patched its loop.
                self._loop["is_virtual"] = has_virtual_clock()
