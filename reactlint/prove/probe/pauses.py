"""Hold up one thread, or all of them. Real time passes, so all clocks still agree."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Most pauses are soon seen to be pointless, so the first looks follow each other quickly.
_SHORTEST_TICK, _LONGEST_TICK = 0.0001, 0.003
_IDLE_TICKS = 3
_TASKS = "/proc/self/task"


class Pauses:
    def __init__(self) -> None:
        # The instance holds these functions, so that no mock or frozen clock can replace them.
        self.now, self._sleep = time.perf_counter, time.sleep
        self._thread_id, self._native_id = threading.get_ident, threading.get_native_id
        self._list, self._open, self._read, self._close = os.listdir, os.open, os.read, os.close
        self._sleep_with_gil = _sleep_that_keeps_the_gil() or time.sleep
        self.test_thread = threading.get_ident()
        self._deadlines: dict[int, float] = {}
        self._paused: list[int] = []
        self._generation = 0

    @property
    def in_background(self) -> bool:
        return self._thread_id() != self.test_thread

    def stall(self, seconds: float) -> None:
        """Stop every Python thread, as when the process loses the CPU. This one resumes first."""
        end, interval = self.now() + seconds, sys.getswitchinterval()
        sys.setswitchinterval(seconds + 0.05)
        try:
            while (left := end - self.now()) > 0:
                self._sleep_with_gil(min(left, 0.5))
        finally:
            sys.setswitchinterval(interval)

    def pause(self, end: float, horizon: float) -> None:
        """Stop this thread until `end`, or until the test is seen to wait for it.

        When every other thread is blocked beyond `horizon`, the rest of the pause would only cost
        time. The newest pause then ends first, which reverses the usual order of threads.
        """
        me, generation, idle_ticks = self._native_id(), self._generation, 0
        tick = _SHORTEST_TICK
        self._paused.append(me)
        try:
            while idle_ticks < _IDLE_TICKS and generation == self._generation:
                left = end - self.now()
                if left <= 0:
                    break
                self._sleep(min(left, tick))
                is_idle = self._paused[-1] == me and self._is_idle_until(horizon)
                idle_ticks = idle_ticks + 1 if is_idle else 0
                tick = _SHORTEST_TICK if is_idle else min(2 * tick, _LONGEST_TICK)
        finally:
            self._paused.remove(me)

    def release_all(self) -> None:
        self._generation += 1

    @contextmanager
    def waiting(self, timeout: object) -> Iterator[None]:
        """Note that this thread blocks for at most `timeout` seconds, or without limit."""
        thread = self._thread_id()
        limit = timeout if isinstance(timeout, (int, float)) else float("inf")
        self._deadlines[thread] = self.now() + limit
        try:
            yield
        finally:
            self._deadlines.pop(thread, None)

    def _is_idle_until(self, horizon: float) -> bool:
        deadlines = self._deadlines.copy()
        if self.test_thread not in deadlines or min(deadlines.values()) <= horizon:
            return False
        return not self._is_any_thread_runnable()

    def _is_any_thread_runnable(self) -> bool:
        """Return True if Linux has a thread that works or waits for a CPU, or if it cannot say."""
        try:
            for task in self._list(_TASKS):
                if int(task) not in self._paused:
                    file = self._open(f"{_TASKS}/{task}/stat", os.O_RDONLY)
                    try:
                        state = self._read(file, 512).rpartition(b") ")[2][:1]
                    finally:
                        self._close(file)
                    if state != b"S":
                        return True
        except OSError:
            return True
        return False


def _sleep_that_keeps_the_gil() -> Callable[[float], object] | None:
    """Return the system's sleep, called through PyDLL, which does not release the GIL."""
    try:
        import ctypes

        if sys.platform == "win32":
            sleep, unit = ctypes.PyDLL("kernel32").Sleep, 1_000
        else:
            sleep, unit = ctypes.PyDLL(None).usleep, 1_000_000
    except (ImportError, AttributeError, OSError):
        return None
    return lambda seconds: sleep(int(seconds * unit) + 1)
