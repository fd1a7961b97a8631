"""Decide where a trial's delay is injected, and record the places at which one could be."""

from __future__ import annotations

import os
import sys
import threading
from asyncio import _get_running_loop, current_task
from contextlib import suppress
from types import FrameType
from typing import Any
from weakref import WeakKeyDictionary

from .events import CALL, COARSE_CLOCK, DELAYS_PER_RUN, PLAIN, SET_UP, THREAD, TIMER, WAKE
from .fixtures import Fixtures
from .pauses import Pauses
from .phases import Phases
from .places import LAGGING_CLOCK, RUNTIME, Place, Places

# A stall cannot bring a timer forward by much if the timer is longer than this many delays.
_LONGEST_TIMER = 4
_PAUSES_PER_PLACE = 8
_SECONDS_OF_WORK = 0.3
_ORIGIN = "_reactlint_origin"


class Delays:
    """Delays apply to a test and to the set-up of its own fixtures, and never to a teardown."""

    def __init__(self, plan: dict[str, Any], phases: Phases, fixtures: Fixtures) -> None:
        self._phases, self._fixtures = phases, fixtures
        self._longest_timer = _LONGEST_TIMER * plan["largest_delay"]
        self.places, self.pauses = Places(plan["test_files"]), Pauses()
        self._current_thread = threading.current_thread
        self._item: Any = None
        self._task_origins: WeakKeyDictionary[Any, tuple[str, int] | None] = WeakKeyDictionary()
        self.coarse_since: float | None = None
        """When the clocks began to tick coarsely, while they do."""
        self.begin(None, {"mode": PLAIN, "delay": 0, "place": ""})
        phases.listeners.append(self._on_phase)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self.end)

    def begin(self, item: Any, trial: dict[str, Any]) -> None:
        self._item = item
        self._modes = trial["mode"].split("+")
        self._length, self._only = trial["delay"], trial["place"]
        self.is_clock_lagging = self._only == LAGGING_CLOCK
        self._seen: dict[str, dict[str, Any]] = {}
        self._stalled: set[str] = set()
        self._pause_counts: dict[str, int] = {}
        self._pause_ends: dict[str, float] = {}
        self._spent: dict[str, float] = {}
        self.obstacles: set[str] = set()
        """What kept a delay from being applied."""

    def end(self) -> dict[str, Any]:
        self._item = None
        self._on_phase("")
        is_coarse = COARSE_CLOCK in self._modes and COARSE_CLOCK in self._seen
        return {
            "places": self._seen.copy(),
            "was_delayed": bool(self._stalled or self._pause_counts or is_coarse),
            "obstacles": sorted(self.obstacles),
        }

    def _on_phase(self, phase: str) -> None:
        is_coarse = phase == CALL and COARSE_CLOCK in self._modes and self._item is not None
        self.coarse_since = self.pauses.now() if is_coarse else None
        if phase not in (SET_UP, CALL):
            self.pauses.release_all()

    @property
    def is_active(self) -> bool:
        return (
            self._item is not None
            and self._phases.current in (SET_UP, CALL)
            and not self._fixtures.shared_in_set_up
        )

    def _visit(self, mode: str, step: str, place: Place, timer: float = 0) -> str:
        """Record a place, and return its key if this trial delays it, or else ""."""
        key = f"{step} {place.key}"
        if key not in self._seen:
            self._seen[key] = {
                "mode": mode,
                "step": step,
                "blamed": place.blamed or self._origin_of_task() or self._line_of_test(),
                "is_on_stack": bool(place.blamed),
                "source": place.source,
                "timer": timer,
            }
        return key if mode in self._modes and self._only in ("", key) else ""

    def task_created(self, task: Any) -> None:
        """Remember the test's line that led to a task, whose own stack may hold no test code."""
        if self._item is not None:
            with suppress(TypeError):  # A mock or a task factory may return anything.
                self._task_origins[task] = self.places.here().blamed or self._origin_of_task()

    def _origin_of_task(self) -> tuple[str, int] | None:
        loop = _get_running_loop()
        task = current_task(loop) if loop else None
        return None if task is None else self._task_origins.get(task)

    def _line_of_test(self) -> tuple[str, int] | None:
        return self.places.line_of_test(self._phases.coroutine, self.pauses.test_thread)

    def timer_armed(self, seconds: object) -> float:
        """Stall the process if this timer is to be delayed, and return the length of the stall."""
        if not (isinstance(seconds, (int, float)) and 0 < seconds <= self._longest_timer):
            return 0
        place = self._place_in_test()
        key = place and self._visit(TIMER, "timer", place, seconds)
        if not key or key in self._stalled:
            return 0
        stall: float = self._length
        if not self._only:
            # To find out cheaply whether any timer matters, each short one is just run out.
            stall, spent = seconds, self._spent.get(TIMER, 0)
            if stall > self._length or spent + stall > DELAYS_PER_RUN * self._length:
                return 0
            self._spent[TIMER] = spent + stall
        self._stalled.add(key)
        self.pauses.stall(stall)
        return stall

    def thread_started(self, thread: threading.Thread) -> tuple[str, str]:
        """Return the keys with which to `pause` at the thread's start and at its end."""
        place = self._place_in_test()
        is_shared = self._item is None or self._fixtures.shared_in_set_up
        origin = place or self.places.here()
        origin = origin._replace(blamed=origin.blamed or self._origin_of_task())
        vars(thread)[_ORIGIN] = (origin, None if is_shared else id(self._item))
        if place is None:
            return "", ""
        return self._visit(THREAD, "start", place), self._visit(THREAD, "end", place)

    def job_submitted(self) -> str:
        """Return the key with which to `pause` before a job that is handed to a thread pool."""
        place = self._place_in_test()
        return self._visit(THREAD, "job", place) if place else ""

    def woken(self, step: str, was_called: bool = True) -> str:
        """Return the key with which to `pause` a background thread whose wait has ended.

        `was_called` is False if only its time ran out, and nothing was handed to it.
        """
        place = self._place_in_test(was_called) if self.pauses.in_background else None
        return self._visit(WAKE, step, place) if place else ""

    def clock_read(self, caller: FrameType | None) -> None:
        if self._item is None or self._phases.current != CALL or COARSE_CLOCK in self._seen:
            return
        if caller and caller.f_code.co_name == "time":  # An event loop's `time()`.
            caller = caller.f_back
        if caller and self.places.role_of(caller) != RUNTIME:
            self._seen[COARSE_CLOCK] = {"mode": COARSE_CLOCK, "step": "clock", "timer": 0}

    def _place_in_test(self, was_called: bool = False) -> Place | None:
        """Return the current place, unless delays are off.

        A thread that an earlier test left behind counts only if it is called on, as in a pool.
        """
        if not self.is_active:
            return None
        if "gevent.monkey" in sys.modules and sys.modules["gevent.monkey"].saved:
            self.obstacles.add("gevent has replaced threads and timers")
            return None
        if not self.pauses.in_background:
            return self.places.here()
        origin, owner = vars(self._current_thread()).get(_ORIGIN, (None, None))
        is_leftover = owner not in (None, id(self._item))
        if is_leftover and not was_called:
            return None
        place = self.places.here()
        if origin is None or is_leftover:
            return place
        return Place(place.key + origin.key, place.blamed or origin.blamed, place.source)

    def pause(self, key: str) -> None:
        """Pause this thread. All the pauses at one place together last for one delay at most."""
        count, seen = self._pause_counts.get(key, 0), self._seen
        # A thread that outlives its test brings a key that the running test has not seen.
        if key not in seen or not self.is_active or count >= _PAUSES_PER_PLACE:
            return
        spent, ends, start = self._spent, self._pause_ends, self.pauses.now()
        self._pause_counts[key] = count + 1
        # A deadline before this could be missed, through later pauses or the work that follows.
        horizon = start + DELAYS_PER_RUN * self._length + _SECONDS_OF_WORK
        if key in ends:  # Threads that are held at the same time share one pause.
            self.pauses.pause(ends.get(key, start), horizon)
            return
        of_kind = [other for other in list(seen) if seen[other]["mode"] == seen[key]["mode"]]
        left_in_run = DELAYS_PER_RUN * self._length - sum(spent.get(other, 0) for other in of_kind)
        before = spent.get(key, 0)
        length = max(min(self._length - before, left_in_run), 0)
        spent[key], ends[key] = before + length, start + length
        self.pauses.pause(start + length, horizon)
        ends.pop(key, None)
        spent[key] = before + min(self.pauses.now() - start, length)
