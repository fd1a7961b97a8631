"""Replace the functions of `time`, before any test module imports them by name."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from .delays import Delays
from .places import CLOCK_TICK

_CLOCKS = {"time": 1, "monotonic": 1, "time_ns": 10**9, "monotonic_ns": 10**9}


class _Builtin:
    """A function that, like a built-in, pickles by name and does not bind as a method."""

    def __init__(self, name: str, call: Callable[..., Any]) -> None:
        self.__name__ = self.__qualname__ = name
        self.__module__, self._call = "time", call

    def __call__(self, *arguments: Any) -> Any:
        __tracebackhide__ = True
        return self._call(*arguments)

    def __reduce__(self) -> str:
        return self.__name__


def replace_clocks(delays: Delays, sleep: Callable[..., None]) -> None:
    originals = {name: getattr(time, name) for name in (*_CLOCKS, "sleep")}
    if find_spec("_time_machine"):  # Some versions look the functions up as they are imported.
        extension = import_module("_time_machine")
        for name in {"patch", "patch_if_needed", "unpatch"}.intersection(vars(extension)):
            setattr(extension, name, partial(_with_builtins, originals, getattr(extension, name)))
    for name, unit in _CLOCKS.items():
        setattr(time, name, _Builtin(name, _clock(name, originals[name], unit, delays)))
    time.sleep = _Builtin("sleep", partial(sleep, originals["sleep"]))


def _clock(name: str, read: Callable[[], Any], unit: int, delays: Delays) -> Callable[[], Any]:
    """Return a clock that moves in whole ticks while the clocks are coarse."""
    first_readings: dict[float, Any] = {}

    def clock() -> Any:
        now, since = read(), delays.coarse_since
        delays.clock_read(sys._getframe(1).f_back)
        if since is None:
            return now
        tick = CLOCK_TICK if unit == 1 else int(CLOCK_TICK * unit)
        if delays.is_clock_lagging:
            return now - tick if name.startswith("time") else now
        # Ticks count from the first reading, so that every run sees the same steps.
        first = first_readings.setdefault(since, now)
        return first + (now - first) // tick * tick

    return clock


def _with_builtins(originals: dict[str, Any], call: Callable[[], Any]) -> Any:
    """time-machine rewrites the C structures behind `time`'s functions, and needs the real ones."""
    current = {name: getattr(time, name) for name in originals}
    vars(time).update(originals)
    try:
        return call()
    finally:
        vars(time).update(current)
