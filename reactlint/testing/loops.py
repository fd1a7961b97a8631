"""One interface to the running event loop, for asyncio and for trio.

Names are imported from asyncio's submodules, because tests patch those of the package, such as
`asyncio.get_running_loop`. For the same reason, a loop's methods are looked up on its class.
"""

from __future__ import annotations

import contextvars
import math
import sys
import types
from abc import ABC, abstractmethod
from asyncio.base_events import BaseEventLoop
from asyncio.events import AbstractEventLoop, TimerHandle, get_running_loop, new_event_loop
from asyncio.exceptions import CancelledError
from asyncio.futures import Future
from asyncio.tasks import Task, all_tasks, current_task, gather
from collections.abc import Callable, Coroutine, Generator
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from typing import Any, Protocol

from .threads import Latch, real_time

_TURNS_TO_SETTLE = 20
# No test moves a clock by this odd amount, so only a jump to our timer lands on it.
_PROBE_DELAY = 0.000937
_PROBE_TOLERANCE = 2e-6
# The product's timers fire before one of ours that is due at the same time.
_TIE_BREAK = 1e-10

Work = Callable[[], Coroutine[Any, Any, None]]


class CancelScope(Protocol):
    """Cancels the block that it guards, and swallows that cancellation."""

    def cancel(self) -> None: ...
    def __enter__(self) -> object: ...
    def __exit__(self, kind: Any, error: BaseException | None, traceback: Any) -> bool: ...


class Loop(ABC):
    time: Callable[[], float]
    """Reads the loop's clock. Any thread may call it."""

    @abstractmethod
    def when_clock_is_virtual(self, callback: Callable[[float], object]) -> JumpProbe | None:
        """Return the probe that finds out whether the clock is virtual, if one is needed.

        The callback is called once the clock proves virtual, with the seconds that this took.
        """

    @abstractmethod
    def call_soon(self, callback: Callable[[], object]) -> None:
        """Call the callback on the loop. Any thread may ask, even after the loop has ended."""

    @abstractmethod
    async def wait(self, latch: Latch, seconds: float = math.inf) -> None:
        """Wait until the latch is set, for at most that long on the loop's clock."""

    @abstractmethod
    async def take_turn(self) -> None:
        """Let the other tasks that are ready run one step."""

    @abstractmethod
    def start_task(self, work: Work) -> object:
        """Return a new task for work that never raises. Under asyncio it starts at once."""

    @abstractmethod
    def cancel_scope(self) -> CancelScope:
        """Return a scope for the current task."""

    @abstractmethod
    def shield(self) -> AbstractContextManager[object]:
        """Return a scope in which a task that trio or anyio has cancelled can still wait."""

    async def settle(self) -> None:
        """Let work that is ready finish, even if it passes through several tasks."""
        for _ in range(_TURNS_TO_SETTLE):
            await self.take_turn()


class _TrioLoop(Loop):
    def __init__(self, trio: Any) -> None:
        self._trio = trio
        self._token = trio.lowlevel.current_trio_token()
        self._clock = trio.lowlevel.current_clock()
        self.time = self._clock.current_time

    def when_clock_is_virtual(self, callback: Callable[[float], object]) -> None:
        # These are the public settings of `trio.testing.MockClock`.
        jumps = getattr(self._clock, "autojump_threshold", math.inf) < math.inf
        if jumps or getattr(self._clock, "rate", 0):
            callback(0)

    def call_soon(self, callback: Callable[[], object]) -> None:
        with suppress(self._trio.RunFinishedError):
            self._token.run_sync_soon(callback)

    async def wait(self, latch: Latch, seconds: float = math.inf) -> None:
        event = self._trio.Event()
        latch.when_set(partial(self.call_soon, event.set))
        with self._trio.move_on_after(seconds):
            await event.wait()

    async def take_turn(self) -> None:
        await self._trio.lowlevel.checkpoint()

    def start_task(self, work: Work) -> object:
        return self._trio.lowlevel.spawn_system_task(work, context=contextvars.copy_context())

    def cancel_scope(self) -> CancelScope:
        scope: CancelScope = self._trio.CancelScope()
        return scope

    def shield(self) -> AbstractContextManager[object]:
        scope: AbstractContextManager[object] = self._trio.CancelScope(shield=True)
        return scope


class _AsyncioLoop(Loop):
    def __init__(self) -> None:
        self._loop = get_running_loop()
        self.time = self._loop.time
        # A native loop, such as uvloop, reads the real clock only once in each turn.
        self.caches_time = not isinstance(self._loop, BaseEventLoop)

    def when_clock_is_virtual(self, callback: Callable[[float], object]) -> JumpProbe | None:
        if hasattr(self._loop, "looptime_on"):
            if self._loop.looptime_on:
                callback(0)
            return None
        if getattr(self.time, "__func__", None) is BaseEventLoop.time:
            return None
        is_number = isinstance(self.time(), (int, float))  # It may come from a mock.
        return JumpProbe(self, callback) if is_number else None

    def call_later(self, seconds: float, callback: Callable[[], object]) -> TimerHandle:
        # asyncio builds `call_later` on `call_at`, and uvloop does the reverse.
        if isinstance(self._loop, BaseEventLoop):
            return type(self._loop).call_at(self._loop, self.time() + seconds, callback)
        return type(self._loop).call_later(self._loop, seconds, callback)

    def call_soon(self, callback: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # The loop is closed.
            type(self._loop).call_soon_threadsafe(self._loop, callback)

    async def wait(self, latch: Latch, seconds: float = math.inf) -> None:
        woken: Future[None] = Future(loop=self._loop)

        def wake() -> None:
            if not woken.done():
                woken.set_result(None)

        latch.when_set(lambda: None if woken.done() else self.call_soon(wake))
        timer = self.call_later(seconds + _TIE_BREAK, wake) if seconds < math.inf else None
        try:
            await woken
        finally:
            if timer:
                timer.cancel()

    async def take_turn(self) -> None:
        await _yield_to_asyncio()

    def start_task(self, work: Work) -> object:
        return _start_eagerly(work(), self._loop)

    def cancel_scope(self) -> CancelScope:
        return _AsyncioCancelScope(current_task(self._loop))

    def shield(self) -> AbstractContextManager[object]:
        anyio = sys.modules.get("anyio")
        return anyio.CancelScope(shield=True) if anyio else nullcontext()


class JumpProbe:
    """Finds out by experiment whether a loop's own clock is virtual.

    A virtual clock jumps exactly to the next timer and rests there. A real clock runs on, and a
    frozen one never reaches the timer.
    """

    def __init__(self, loop: _AsyncioLoop, on_jump: Callable[[float], object]) -> None:
        self._loop, self._on_jump, self._start = loop, on_jump, loop.time()
        self._timer = loop.call_later(_PROBE_DELAY, self._check_landing)

    def _check_landing(self) -> None:
        moved = self._loop.time() - self._start
        if moved == 0:  # A busy loop with a coarse clock fires its timers early.
            self._timer = self._loop.call_later(_PROBE_DELAY, self._check_landing)
        elif abs(moved - _PROBE_DELAY) < _PROBE_TOLERANCE:
            is_at_rest = self._loop.time() - self._start == moved
            if is_at_rest:
                self._on_jump(moved)

    def is_undecided(self) -> bool:
        """Return True if the clock has not moved yet, so it may be virtual or frozen."""
        return not self._loop.caches_time and self._loop.time() == self._start

    def cancel(self) -> None:
        self._timer.cancel()


@types.coroutine
def _yield_to_asyncio() -> Generator[None, None, None]:
    yield


if sys.version_info >= (3, 12):

    def _start_eagerly(work: Coroutine[Any, Any, None], loop: AbstractEventLoop) -> object:
        return Task(work, loop=loop, eager_start=True)

else:
    # Despite their names, these are public: see "Extending asyncio" in Python's manual.
    from asyncio.tasks import _enter_task, _leave_task

    def _start_eagerly(work: Coroutine[Any, Any, None], loop: AbstractEventLoop) -> object:
        """Return a task whose first step has run, as `eager_start` does from Python 3.12 on."""
        steps = []
        attributes, patched = vars(loop), vars(loop).get("call_soon")
        # A new task passes its first step to `call_soon`, where we take it.
        attributes["call_soon"] = lambda *step, context: steps.append(partial(context.run, *step))
        try:
            task = Task(work, loop=loop)
        finally:
            del attributes["call_soon"]
            if patched is not None:
                attributes["call_soon"] = patched
        caller: Any = current_task(loop)
        _leave_task(loop, caller)
        try:
            steps[0]()
        finally:
            _enter_task(loop, caller)
        return task


class _AsyncioCancelScope:
    def __init__(self, task: Any) -> None:
        self._task = task
        self._is_open = self._is_cancelled = False

    def cancel(self) -> None:
        if self._is_open and not self._is_cancelled:
            self._is_cancelled = True
            self._task.cancel()

    def __enter__(self) -> None:
        self._is_open = True
        # Tasks count their cancellations from Python 3.11 on.
        self._earlier_cancels = self._task.cancelling() if hasattr(self._task, "uncancel") else None

    def __exit__(self, kind: Any, error: BaseException | None, traceback: Any) -> bool:
        self._is_open = False
        if not self._is_cancelled:
            return False
        if self._earlier_cancels is not None and self._task.uncancel() > self._earlier_cancels:
            return False
        return isinstance(error, CancelledError)


def find_loop() -> Loop | None:
    """Return the loop of the current task, or None in sync code."""
    trio = sys.modules.get("trio")
    with suppress(RuntimeError):
        if trio and trio.lowlevel.current_task():
            return _TrioLoop(trio)
    with suppress(RuntimeError):
        if current_task(get_running_loop()):
            return _AsyncioLoop()
    return None


def running_loop() -> Loop:
    """Return the loop of the current task."""
    loop = find_loop()
    if loop is None:
        raise RuntimeError("a wait can only be awaited in an asyncio or trio task")
    return loop


class PrivateLoop:
    """Runs coroutines for a sync test, and leaves the thread's current event loop as it was."""

    def __init__(self) -> None:
        self._loop: Any = None

    def run(self, coroutine: Coroutine[Any, Any, Any]) -> Any:
        """Return the coroutine's result."""
        __tracebackhide__ = True
        if self._loop is None:
            self._loop = new_event_loop()
            self._loop.time = real_time
        return self._loop.run_until_complete(coroutine)

    def close(self) -> None:
        if self._loop is None:
            return
        try:
            tasks = all_tasks(self._loop)
            for task in tasks:
                task.cancel()
            if tasks:
                self._loop.run_until_complete(gather(*tasks, return_exceptions=True))
            self._loop.run_until_complete(self._loop.shutdown_asyncgens())
        finally:
            self._loop.close()
