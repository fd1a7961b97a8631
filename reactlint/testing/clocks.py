"""Time that passes, whatever a test has frozen or patched."""

import asyncio
import math
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from importlib.util import module_from_spec
from threading import Event, RLock, Thread
from typing import Any, cast

DEFAULT_DEADLINE = 10.0

_SHORTEST_PAUSE = 0.001
_USUAL_PAUSE = 0.05
_ROUNDING = 1e-6
_SECONDS_BETWEEN_CHECKS = 0.005

# A second instance of the module, which no patch of the first has reached.
_real: Any = module_from_spec(cast(Any, time.__spec__))
real_time: Callable[[], float] = _real.monotonic


def block(seconds: float) -> None:
    Event().wait(seconds)  # Tests often patch `time.sleep`.


def running_trio() -> Any:
    trio = sys.modules.get("trio")
    with suppress(RuntimeError):
        if trio and trio.lowlevel.current_task():
            return trio
    return None


def is_in_task() -> bool:
    with suppress(RuntimeError):
        return bool(running_trio() or asyncio.current_task())
    return False


class Pace(Enum):
    """How the running loop's clock moves."""

    REAL = auto()
    VIRTUAL = auto()
    """It jumps to the next timer."""
    FROZEN = auto()
    """The test moves it, so the loop's timers may never fire."""


def loop_clock() -> Callable[[], float]:
    """One that any thread may read."""
    if trio := running_trio():
        return cast(Callable[[], float], trio.lowlevel.current_clock().current_time)
    return asyncio.get_running_loop().time


def loop_pace() -> Pace:
    source, offset, read = "monotonic", 0.0, loop_clock()
    if trio := running_trio():
        clock = trio.lowlevel.current_clock()
        if hasattr(clock, "autojump_threshold"):
            is_still = not clock.rate and math.isinf(clock.autojump_threshold)
            return Pace.FROZEN if is_still else Pace.VIRTUAL
        source, offset = "perf_counter", getattr(clock, "offset", 0.0)
    for module, pace in ((_real, Pace.REAL), (time, Pace.FROZEN)):
        system = getattr(module, source)
        if system() - _ROUNDING <= read() - offset <= system() + _ROUNDING:
            return pace
    return Pace.VIRTUAL


class Deadline:
    """Counts on the running loop's clock if that is virtual, and otherwise in real time."""

    def __init__(self, seconds: float, *, real: bool = False) -> None:
        is_virtual = not real and is_in_task() and loop_pace() is Pace.VIRTUAL
        self._clock = loop_clock() if is_virtual else real_time
        self._seconds, self._started = seconds, self._clock()

    def restart(self, seconds: float) -> None:
        """On the same clock."""
        self._seconds, self._started = seconds, self._clock()

    @property
    def elapsed(self) -> float:
        return self._clock() - self._started

    @property
    def remaining(self) -> float:
        return max(0, self._seconds - self.elapsed)

    @property
    def is_reached(self) -> bool:
        return self.remaining < _ROUNDING

    @property
    def is_past(self) -> bool:
        return self.elapsed > self._seconds + _ROUNDING

    def next_pause(self, longest: float | None = None) -> float:
        """Pauses start short and double. A long wait looks less often, unless told how often."""
        elapsed = self.elapsed
        if longest is None:
            longest = max(_USUAL_PAUSE, elapsed / 100)
        return min(max(_SHORTEST_PAUSE, min(elapsed, longest)), self.remaining)


class _Watchdog:
    """Repeats checks in real time, on a thread that ends when there are none."""

    def __init__(self) -> None:
        self._lock = RLock()
        self._checks: set[Callable[[], None]] = set()
        self._thread: Thread | None = None

    def add(self, check: Callable[[], None]) -> None:
        with self._lock:
            self._checks.add(check)
            if not (self._thread and self._thread.is_alive()):
                self._thread = Thread(target=self._patrol, name=__name__, daemon=True)
                self._thread.start()

    def discard(self, check: Callable[[], None]) -> None:
        with self._lock:
            self._checks.discard(check)

    def _patrol(self) -> None:
        while True:
            block(_SECONDS_BETWEEN_CHECKS)
            with self._lock:
                if not self._checks:
                    self._thread = None
                    return
                for check in list(self._checks):
                    check()


watchdog = _Watchdog()
