"""Let an event loop close although a failed test has left a task that ignores cancellation.

Such a task waits for a step that the test never got to, so the loop's runner would wait forever.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial
from typing import Any
from weakref import WeakSet

from .loops import has_timers, running_library

# Each of these has a function of this name, which its runner calls before it closes a loop.
_RUNNERS = (
    "asyncio.runners",
    "backports.asyncio.runner.runner",
    "pytest_asyncio.plugin",
    "anyio._backends._asyncio",
)
_CANCEL_ALL_TASKS = "_cancel_all_tasks"
_SECONDS_TO_END = 3


class LeftoverTasks:
    def __init__(self) -> None:
        self._failed_loops: WeakSet[Any] = WeakSet()
        self._patched: set[str] = set()
        # A task that is garbage collected would warn in the middle of another test.
        self._abandoned: list[Any] = []

    def test_has_failed(self) -> None:
        """Note that the test which is running on the current event loop has failed."""
        if running_library() != "asyncio":
            return
        self._failed_loops.add(sys.modules["asyncio.events"]._get_running_loop())
        for name in set(_RUNNERS) - self._patched:
            runner = sys.modules.get(name)
            if original := getattr(runner, _CANCEL_ALL_TASKS, None):
                self._patched.add(name)
                setattr(runner, _CANCEL_ALL_TASKS, partial(self._cancel_all_tasks, original))

    def _cancel_all_tasks(self, original: Callable[[Any], None], loop: Any) -> None:
        """Wait for the cancelled tasks for as long as a timer could still let one go on."""
        if loop not in self._failed_loops:
            original(loop)
            return
        library = sys.modules["asyncio.tasks"]
        tasks = library.all_tasks(loop)
        for task in tasks:
            task.cancel()
        may_go_on = True
        while tasks and may_go_on:
            had_timers = has_timers(loop)
            _, tasks = loop.run_until_complete(library.wait(tasks, timeout=_SECONDS_TO_END))
            may_go_on = had_timers or has_timers(loop)
        self._abandoned += tasks
