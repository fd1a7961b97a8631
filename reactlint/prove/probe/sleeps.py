"""What an instrumented sleep calls: it reports itself, and is cut or made late."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from datetime import timedelta
from importlib import import_module
from typing import Any

from .events import Events

AS_IS, ZERO, LATE = "as-is", "zero", "late"
NAME = "__reactlint__"
LEAST_DELAY, MOST_DELAY = 0.1, 1.0


class Sleeps:
    def __init__(self, events: Events) -> None:
        self._events, self._block = events, time.sleep
        self.vary([], AS_IS)

    def vary(self, sleeps: list[int], mode: str) -> None:
        self._modes = dict.fromkeys(sleeps, mode)
        self._delay_left = dict.fromkeys(sleeps if mode == LATE else (), MOST_DELAY)

    def length(self, sleep: int, given: Any) -> Any:
        """Stands around the argument of a library's sleep."""
        is_span = isinstance(given, timedelta)
        seconds = given.total_seconds() if is_span else given
        if not isinstance(seconds, (int, float)) or not seconds > 0:
            return given
        self._events.send("slept", sleep=sleep, start=self._events.now(), seconds=float(seconds))
        if self._modes.get(sleep) == ZERO:
            return timedelta() if is_span else 0
        delay = self._delay(sleep, seconds)
        return given + (timedelta(seconds=delay) if is_span else delay) if delay else given

    def call(self, sleep: int, library: str, function: Callable[..., Any]) -> Callable[..., Any]:
        """Stands around any other function that sleeps: it is left out, or timed and prolonged."""

        def varied(*arguments: Any, **keywords: Any) -> Any:
            start, is_cut = self._events.now(), self._modes.get(sleep) == ZERO
            result = None if is_cut else function(*arguments, **keywords)
            delay = self._ended(sleep, start)
            if library in ("gevent", "eventlet") and (delay or is_cut):
                import_module(library).sleep(delay)
            elif delay:
                self._block(delay)
            return result

        return varied

    def awaited(self, sleep: int, library: str, function: Callable[..., Any]) -> Callable[..., Any]:
        async def varied(*arguments: Any, **keywords: Any) -> Any:
            start, is_cut = self._events.now(), self._modes.get(sleep) == ZERO
            result = None if is_cut else await function(*arguments, **keywords)
            delay = self._ended(sleep, start)
            if delay or is_cut:
                await _pause(library, delay)
            return result

        return varied

    def _ended(self, sleep: int, start: float) -> float:
        seconds = self._events.now() - start
        self._events.send("slept", sleep=sleep, start=start, seconds=seconds)
        return self._delay(sleep, seconds)

    def _delay(self, sleep: int, seconds: float) -> float:
        """A sleep in a loop shares one allowance."""
        left = self._delay_left.get(sleep, 0)
        delay = min(max(seconds / 2, LEAST_DELAY), left)
        self._delay_left[sleep] = left - delay
        return delay


def _pause(library: str, seconds: float) -> Any:
    if library == "twisted":
        reactor = import_module("twisted.internet.reactor")
        return import_module("twisted.internet.task").deferLater(reactor, seconds, lambda: None)
    if library not in ("anyio", "curio", "trio"):
        library = "trio" if _is_under_trio() else "asyncio"
    return import_module(library).sleep(seconds)


def _is_under_trio() -> bool:
    try:
        return bool(sys.modules["trio"].lowlevel.current_task())
    except (KeyError, RuntimeError):
        return False
