"""Find out which event loop library is running, without importing any."""

from __future__ import annotations

import sys


def running_library() -> str:
    """Return "trio" or "asyncio" if this thread is running such a task or loop, or else ""."""
    try:
        sys.modules["trio"].lowlevel.current_task()
    except (KeyError, AttributeError, RuntimeError):
        events = sys.modules.get("asyncio.events")
        return "asyncio" if events and events._get_running_loop() else ""
    return "trio"
