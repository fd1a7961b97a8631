"""Describe the event loop of the running test, and the plugin that runs it."""

from __future__ import annotations

import asyncio
import sys
from typing import Any

from .loops import running_library


def describe_loop(item: Any, fixture_with_timer: str) -> dict[str, Any]:
    """Return how the test's event loop is run. It is empty for a test that is not async."""
    library = running_library()
    if not library:
        return {}
    plugins = item.config.pluginmanager.get_plugins()
    packages = {str(getattr(plugin, "__name__", "")).partition(".")[0] for plugin in plugins}
    loop = asyncio._get_running_loop() if library == "asyncio" else None
    return {
        "runner": _runner_of(item, library, packages),
        "is_standard": loop is None or isinstance(loop, asyncio.BaseEventLoop),
        "has_looptime": "looptime" in packages,
        "is_virtual": has_virtual_clock(),
        "fixture_with_timer": fixture_with_timer,
    }


def has_virtual_clock() -> bool:
    if running_library() == "asyncio":
        return getattr(asyncio._get_running_loop(), "looptime_on", False)
    return hasattr(sys.modules["trio"].lowlevel.current_clock(), "autojump_threshold")


def _runner_of(item: Any, library: str, plugins: set[str]) -> str:
    if hasattr(getattr(item, "cls", None), "_callTestMethod"):
        return "unittest"
    if f"pytest_{library}" in plugins and item.get_closest_marker(library):
        return f"pytest-{library}"
    return "anyio" if "anyio_backend" in item.fixturenames else "other"
