"""The little that differs between asyncio and trio."""

import asyncio
import contextvars
import sys
import types
from collections.abc import Callable, Coroutine, Generator
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from threading import Event, RLock
from typing import Any, Self, cast

from .clocks import Deadline, Pace, loop_clock, loop_pace, running_trio, watchdog

LONGEST_STANDSTILL = 10.0
"""Real seconds for which a virtual clock may stay at one reading while a timer is set."""

_TURNS_TO_SETTLE = 20


class Scope:
    """Cancels its block when any thread calls `cancel`, or when the time is up."""

    def __init__(self, seconds: float | None = None, *, real: bool = False) -> None:
        self._seconds, self._is_real = seconds, real
        self._trio = running_trio()
        self._exits = ExitStack()
        self._is_open = self._is_cancelled = self._stood_still = False
        if self._trio:
            self._trio_scope = self._trio.CancelScope()
            self._call_soon = self._trio.lowlevel.current_trio_token().run_sync_soon
        else:
            self._call_soon = asyncio.get_running_loop().call_soon_threadsafe

    def cancel(self) -> None:
        with suppress(RuntimeError):  # The loop has ended, so nobody is waiting.
            self._call_soon(self._cancel_now)

    def __enter__(self) -> Self:
        if self._trio:
            self._trio_scope.__enter__()
        else:
            self._task = cast(Any, asyncio.current_task())
            self._earlier_cancels = self._task.cancelling()
        self._is_open = True
        if self._seconds is not None:
            self._set_alarm(self._seconds)
        return self

    def __exit__(self, kind: Any, error: BaseException | None, traceback: Any) -> bool:
        self._is_open = False
        self._exits.close()
        if self._trio:
            is_ours = bool(self._trio_scope.__exit__(kind, error, traceback)) and error is not None
        else:
            is_ours = (
                self._is_cancelled
                and self._task.uncancel() <= self._earlier_cancels
                and isinstance(error, asyncio.CancelledError)
            )
        if is_ours and self._stood_still:
            raise RuntimeError(
                f"the event loop's clock stood still for {LONGEST_STANDSTILL:g} real seconds: "
                "it is patched, or it is virtual and some task never waits"
            ) from None
        return is_ours

    def _cancel_now(self) -> None:
        if self._is_open and not self._is_cancelled:
            self._is_cancelled = True
            (self._trio_scope if self._trio else self._task).cancel()

    def _set_alarm(self, seconds: float) -> None:
        pace, deadline = loop_pace(), Deadline(seconds, real=True)

        def cancel_when_due() -> None:
            if deadline.is_reached:
                self.cancel()

        def ring() -> None:
            # Freezing the clock moves it by years, which fires every timer of the loop.
            if pace is Pace.REAL and not deadline.is_reached:
                self._watch(cancel_when_due)
            else:
                self._cancel_now()

        if pace is Pace.FROZEN or (pace is Pace.VIRTUAL and self._is_real):
            self._watch(cancel_when_due)
            return
        if self._trio:
            self._trio_scope.deadline = self._trio.current_time() + seconds
        else:
            self._exits.callback(asyncio.get_running_loop().call_later(seconds, ring).cancel)
        if pace is Pace.VIRTUAL:
            self._watch_for_standstill()

    def _watch_for_standstill(self) -> None:
        clock = loop_clock()
        reading, patience = clock(), Deadline(LONGEST_STANDSTILL, real=True)

        def check() -> None:
            nonlocal reading, patience
            if clock() != reading:
                reading, patience = clock(), Deadline(LONGEST_STANDSTILL, real=True)
            elif patience.is_reached:
                self._stood_still = True
                self.cancel()

        self._watch(check)

    def _watch(self, check: Callable[[], None]) -> None:
        watchdog.add(check)
        self._exits.callback(watchdog.discard, check)


class Latch:
    """An event that any thread may set, and that a thread or a task may wait for."""

    def __init__(self) -> None:
        self._lock, self._event = RLock(), Event()
        self._callbacks: list[Callable[[], object]] = []

    def is_set(self) -> bool:
        return self._event.is_set()

    def set(self) -> None:
        with self._lock:
            self._event.set()
            callbacks, self._callbacks = self._callbacks, []
        for callback in callbacks:
            callback()

    def when_set(self, callback: Callable[[], object]) -> None:
        with self._lock:
            if not self.is_set():
                self._callbacks.append(callback)
                return
        callback()

    def block(self, seconds: float) -> None:
        self._event.wait(seconds)

    async def wait(self, seconds: float | None, *, real: bool = False) -> None:
        if not self.is_set():
            with Scope(seconds, real=real) as scope:
                self.when_set(scope.cancel)
                await (running_trio() or asyncio).Event().wait()


async def sleep(seconds: float) -> None:
    await Latch().wait(seconds)  # Tests often patch `asyncio.sleep`.


@types.coroutine
def _yield_to_asyncio() -> Generator[None, None, None]:
    yield


async def take_turn() -> None:
    trio = running_trio()
    await (trio.lowlevel.checkpoint() if trio else _yield_to_asyncio())


async def settle() -> None:
    """Let work that is ready run, even if it passes through several tasks."""
    for _ in range(_TURNS_TO_SETTLE):
        await take_turn()


def shielded() -> AbstractContextManager[object]:
    """For cleanup, which a cancelled scope of trio or anyio would cancel too."""
    library = running_trio() or sys.modules.get("anyio")
    return library.CancelScope(shield=True) if library else nullcontext()


def private_runner() -> asyncio.Runner:
    """With a factory, it leaves the thread's current event loop as it was."""
    return asyncio.Runner(loop_factory=asyncio.new_event_loop)


def start_task(work: Callable[[], Coroutine[Any, Any, None]]) -> object:
    """The work must not raise. Under asyncio it runs at once, as far as its first wait."""
    if trio := running_trio():
        return trio.lowlevel.spawn_system_task(work, context=contextvars.copy_context())
    if sys.version_info >= (3, 12):
        return asyncio.Task(work(), loop=asyncio.get_running_loop(), eager_start=True)
    loop, caller, task = asyncio.get_running_loop(), asyncio.current_task(), asyncio.Task(work())
    # Python 3.11 has no `eager_start`, so the first step is taken out of turn.
    for step in list(getattr(loop, "_ready", ())):
        if caller and getattr(step._callback, "__self__", None) is task:
            asyncio._leave_task(loop, caller)
            step._run()
            step.cancel()
            asyncio._enter_task(loop, caller)
    return task
