"""Real time, and ways to wait for it, that a test's patches and clock libraries do not reach.

This module uses `_thread`, the documented low-level API, because tests often patch `threading`.
"""

from __future__ import annotations

import _thread
import time
from collections.abc import Callable
from importlib.util import module_from_spec
from threading import RLock
from typing import Any, cast

# freezegun and mock replace attributes of `time`, so we use a second instance of the module.
# time-machine 2 replaces `monotonic` in every instance, but it leaves `perf_counter` alone.
real_time: Callable[[], float] = module_from_spec(cast(Any, time.__spec__)).perf_counter


class Latch:
    """An event that any thread may set. It stays set."""

    def __init__(self) -> None:
        self.is_set = False
        self._callbacks: list[Callable[[], object]] = []
        self._lock = RLock()
        self._gate = _thread.allocate_lock()
        self._gate.acquire(blocking=False)

    def set(self) -> None:
        with self._lock:
            if self.is_set:
                return
            self.is_set = True
            callbacks, self._callbacks = self._callbacks, []
        self._gate.release()
        for callback in callbacks:
            callback()

    def when_set(self, callback: Callable[[], object]) -> None:
        """Call the callback in the thread that sets the latch, or now if it is set already."""
        with self._lock:
            if not self.is_set:
                self._callbacks.append(callback)
                return
        callback()

    def block(self, seconds: float) -> None:
        """Block the thread until the latch is set, for at most that many real seconds."""
        if self._gate.acquire(timeout=min(seconds, _thread.TIMEOUT_MAX)):
            self._gate.release()


def set_later(latch: Latch, seconds: float) -> None:
    """Set the latch after that many real seconds. The thread ends as soon as the latch is set."""

    def wait_and_set() -> None:
        latch.block(seconds)
        latch.set()

    if not latch.is_set:
        _thread.start_new_thread(wait_and_set, ())
