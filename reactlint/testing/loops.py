"""The little that differs between asyncio and trio."""

import asyncio
import math
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from typing import Any

DEFAULT_DEADLINE = 10.0


def checked_seconds(seconds: float, name: str) -> float:
    if not (math.isfinite(seconds) and seconds >= 0):
        raise ValueError(f"{name} must be a finite number of seconds, 0 or more, not {seconds!r}")
    return seconds


def _running_trio() -> Any:
    trio = sys.modules.get("trio")
    with suppress(RuntimeError):
        if trio and trio.lowlevel.current_task():
            return trio
    return None


def loop_time() -> float:
    """The running loop's clock, which may be a virtual one."""
    trio = _running_trio()
    return float(trio.current_time()) if trio else asyncio.get_running_loop().time()


def has_running_loop() -> bool:
    with suppress(RuntimeError):
        return loop_time() is not None
    return False


def current_clock() -> Callable[[], float]:
    """One that any thread may read."""
    if trio := _running_trio():
        return trio.lowlevel.current_clock().current_time  # type: ignore[no-any-return]
    return asyncio.get_running_loop().time if has_running_loop() else time.monotonic


async def sleep(seconds: float) -> None:
    await (_running_trio() or asyncio).sleep(seconds)


async def run_for(seconds: float, work: Callable[[], Awaitable[object]]) -> None:
    """Cancel the work when the time is up."""
    if trio := _running_trio():
        with trio.move_on_after(max(0, seconds)):
            await work()
        return
    deadline = asyncio.timeout(max(0, seconds))
    try:
        async with deadline:
            await work()
    except TimeoutError:
        if not deadline.expired():
            raise


async def run_shielded(seconds: float, work: Callable[[], Awaitable[object]]) -> None:
    """For cleanup: under trio, a cancelled scope would cancel that too."""
    trio = _running_trio()
    with trio.CancelScope(shield=True) if trio else nullcontext():
        await run_for(seconds, work)


class Signal:
    """An event of the running loop that any thread may set."""

    def __init__(self) -> None:
        trio = _running_trio()
        self._event = (trio or asyncio).Event()
        self._call_soon: Callable[..., object] = (
            trio.lowlevel.current_trio_token().run_sync_soon
            if trio
            else asyncio.get_running_loop().call_soon_threadsafe
        )

    def set(self) -> None:
        with suppress(RuntimeError):  # The loop has ended, so nobody is waiting.
            self._call_soon(self._event.set)

    async def wait(self) -> None:
        await self._event.wait()
