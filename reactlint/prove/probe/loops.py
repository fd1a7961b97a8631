"""Find out what event loop is running and what it waits for, without importing its library."""

from __future__ import annotations

import sys
from typing import Any


def running_library() -> str:
    """Return "trio" or "asyncio" if this thread is running such a task or loop, or else ""."""
    try:
        sys.modules["trio"].lowlevel.current_task()
    except (KeyError, AttributeError, RuntimeError):
        events = sys.modules.get("asyncio.events")
        return "asyncio" if events and events._get_running_loop() else ""
    return "trio"


def has_timers(loop: Any) -> bool:
    """Return True if one of asyncio's own loops has a timer that is still to fire."""
    return any(not handle.cancelled() for handle in getattr(loop, "_scheduled", ()))
