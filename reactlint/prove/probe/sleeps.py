"""What an instrumented sleep calls: it reports the sleep, and removes it or makes it late."""

from __future__ import annotations

import time
from collections.abc import Callable
from datetime import timedelta
from importlib import import_module
from typing import Any

from .events import PLAIN, Events
from .loops import running_library

REMOVED, LATE = "removed", "late"
SLEEPS = "__reactlint_sleeps__"
"""The built-in name by which instrumented source finds the instrument."""
LEAST_DELAY, MOST_DELAY = 0.1, 1.0


class Sleeps:
    def __init__(self, events: Events) -> None:
        self._events, self._block = events, time.sleep
        self.begin(None, {"mode": PLAIN, "sites": []})

    def begin(self, item: Any, trial: dict[str, Any]) -> None:
        self._removed = set(trial["sites"] if trial["mode"] == REMOVED else ())
        late = trial["sites"] if trial["mode"] == LATE else ()
        self._delay_left = dict.fromkeys(late, MOST_DELAY)

    def end(self) -> dict[str, Any]:
        return {}

    def is_removed(self, sleep: int) -> bool:
        """Return True if the source must leave out the sleep, its arguments and its `await`."""
        if sleep in self._removed:
            self._events.send("slept", sleep=sleep, start=self._events.now(), seconds=0)
        return sleep in self._removed

    async def nothing(self) -> None:
        """Replace a removed sleep that a helper returns for its caller to await."""

    def length(self, sleep: int, given: Any) -> Any:
        """Return the length to pass to a library's sleep in place of `given`."""
        is_timedelta = isinstance(given, timedelta)
        seconds = given.total_seconds() if is_timedelta else given
        if not isinstance(seconds, (int, float)) or not seconds > 0:
            return given
        self._events.send("slept", sleep=sleep, start=self._events.now(), seconds=float(seconds))
        delay = self._delay(sleep, seconds)
        return given + (timedelta(seconds=delay) if is_timedelta else delay) if delay else given

    def call(self, sleep: int, library: str, function: Callable[..., Any]) -> Callable[..., Any]:
        """Return a wrapper that times a sleeping helper, and pauses after it if it is late."""

        def timed(*arguments: Any, **keywords: Any) -> Any:
            start = self._events.now()
            result = function(*arguments, **keywords)
            delay = self._report_end(sleep, start)
            if delay and library in ("gevent", "eventlet"):
                import_module(library).sleep(delay)
            elif delay:
                self._block(delay)
            return result

        return timed

    def awaited(self, sleep: int, library: str, function: Callable[..., Any]) -> Callable[..., Any]:
        """Return the same kind of wrapper for a helper that is awaited."""

        async def timed(*arguments: Any, **keywords: Any) -> Any:
            start = self._events.now()
            result = await function(*arguments, **keywords)
            delay = self._report_end(sleep, start)
            if delay:
                await _pause(library, delay)
            return result

        return timed

    def _report_end(self, sleep: int, start: float) -> float:
        """Report a helper's sleep, and return how much longer it should last."""
        seconds = self._events.now() - start
        self._events.send("slept", sleep=sleep, start=start, seconds=seconds)
        return self._delay(sleep, seconds)

    def _delay(self, sleep: int, seconds: float) -> float:
        """Return the extra seconds for a late sleep. Its runs in one test share an allowance."""
        left = self._delay_left.get(sleep, 0)
        delay = min(max(seconds / 2, LEAST_DELAY), left)
        self._delay_left[sleep] = left - delay
        return delay


def _pause(library: str, seconds: float) -> Any:
    if library == "twisted":
        reactor = import_module("twisted.internet.reactor")
        return import_module("twisted.internet.task").deferLater(reactor, seconds, lambda: None)
    if library not in ("anyio", "curio", "trio"):
        library = running_library() or "asyncio"
    return import_module(library).sleep(seconds)
