"""End an async test at once if the removal of a sleep has left its event loop nothing to do.

Waiting out the time limit and starting pytest again would take several seconds for each trial.
"""

from __future__ import annotations

import asyncio
import selectors
from typing import Any

from .events import CALL, Events
from .participants import Participants
from .phases import Phases
from .sleeps import REMOVED

_GRACE = 0.1
_MESSAGE = "it hung, with every task waiting and no timer left"


class Deadlocks:
    """Watches the tests in which nothing but the loop took part, in the first run or now."""

    def __init__(self, events: Events, phases: Phases, participants: Participants) -> None:
        self._events, self._phases, self._participants = events, phases, participants
        self._is_watching = False
        self._selector: Any = None
        self._original: Any = None
        phases.listeners.append(self._on_phase)

    def begin(self, item: Any, trial: dict[str, Any]) -> None:
        self._is_watching = trial["mode"] == REMOVED and trial["usual_participants"] == []

    def end(self) -> dict[str, Any]:
        return {}

    def _on_phase(self, phase: str) -> None:
        if self._selector is not None:
            self._selector.select, self._selector = self._original, None
        if phase == CALL and self._is_watching:
            selector = getattr(asyncio._get_running_loop(), "_selector", None)
            if isinstance(selector, selectors.BaseSelector):
                self._selector, self._original = selector, selector.select
                self._selector.select = self._select

    def _select(self, timeout: Any = None) -> Any:
        # The one file that a loop always watches is the pipe by which other threads wake it.
        if timeout is not None or len(self._selector.get_map()) > 1 or self._participants.kinds:
            return self._original(timeout)
        if ready := self._original(_GRACE):
            return ready
        # The test has failed even if it swallows the cancellation.
        self._events.send("outcome", status="failed", message=_MESSAGE, traceback=[])
        self._phases.cancel_async_test()
        return []
