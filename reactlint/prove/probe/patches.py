"""Patch the functions at which a thread hands off work, waits, or arms a timer.

A task's first step is never delayed, because asyncio promises the order in which tasks start.
"""

from __future__ import annotations

import asyncio
import selectors
import socket
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from typing import Any

from .delays import Delays
from .loops import running_library


def _patch(owner: Any, name: str, replacement: Callable[..., Any]) -> None:
    """Replace a function by one that is given the original as its first argument."""
    original = getattr(owner, name)

    @wraps(original)
    def patched(*arguments: Any, **keywords: Any) -> Any:
        __tracebackhide__ = True
        return replacement(original, *arguments, **keywords)

    setattr(owner, name, patched)


class Patches:
    """The patches stay for the whole process, so that plain runs differ only by the delay."""

    def __init__(self, delays: Delays) -> None:
        self._delays, self._waiting = delays, delays.pauses.waiting
        self._monotonic = time.monotonic  # A test may mock it, and count the calls.
        self._patched_libraries: set[str] = set()
        _patch(threading.Thread, "start", self._start_thread)
        _patch(threading.Thread, "join", self._join_thread)
        _patch(threading.Condition, "wait", self._wait_on_condition)
        _patch(ThreadPoolExecutor, "submit", self._submit_job)
        _patch(selectors.DefaultSelector, "select", self._select)
        _patch(asyncio.BaseEventLoop, "create_task", self._create_task)
        _patch(asyncio.BaseEventLoop, "call_at", self._call_at)
        _patch(asyncio.BaseEventLoop, "call_soon_threadsafe", self._call_from_thread)
        for name in ("recv", "recv_into", "accept"):
            _patch(socket.socket, name, self._receive)

    def patch_imported_libraries(self, _phase: str = "") -> None:
        """Patch trio and uvloop once the tests have imported them, and note any other loop."""
        for name, patch in (("trio", self._patch_trio), ("uvloop", self._patch_uvloop)):
            if name in sys.modules and name not in self._patched_libraries:
                self._patched_libraries.add(name)
                try:
                    patch(sys.modules[name])
                except (AttributeError, TypeError):
                    self._patched_libraries.add(f"unknown {name}")
            if f"unknown {name}" in self._patched_libraries:
                self._delays.obstacles.add(f"this version of {name} cannot be delayed")
        if "twisted.internet.reactor" in sys.modules:
            self._delays.obstacles.add("the timers of Twisted's reactor cannot be delayed")
        if running_library() == "asyncio":
            loop = type(asyncio._get_running_loop())  # Tests often mock the public function.
            if not issubclass(loop, asyncio.BaseEventLoop) and "uvloop" not in sys.modules:
                self._delays.obstacles.add(f"the timers of {loop.__module__} cannot be delayed")

    def _patch_uvloop(self, uvloop: Any) -> None:
        _patch(uvloop.Loop, "create_task", self._create_task)
        _patch(uvloop.Loop, "call_later", self._call_later)  # Its `call_at` calls this.
        _patch(uvloop.Loop, "call_soon_threadsafe", self._call_from_thread)

    def _patch_trio(self, trio: Any) -> None:
        def enter_scope(original: Any, scope: Any) -> Any:
            entered = original(scope)
            self._delays.timer_armed(scope.deadline - trio.current_time())
            return entered

        def start_job(original: Any, job: Any, *arguments: Any, **keywords: Any) -> Any:
            return original(self._late(job), *arguments, **keywords)

        _patch(trio.CancelScope, "__enter__", enter_scope)
        _patch(trio._threads, "start_thread_soon", start_job)

    def sleep(self, original: Callable[[Any], None], seconds: Any) -> None:
        seconds = self._after_stall(seconds)
        if seconds is not None:
            with self._waiting(seconds):
                original(seconds)
            self._delays.pause(self._delays.woken("sleep", was_called=False))

    def _after_stall(self, seconds: Any) -> Any:
        """Return what is left of a timed wait after any stall, or None if nothing is."""
        stall = self._delays.timer_armed(seconds)
        if not stall:
            return seconds
        return seconds - stall if seconds > stall else None

    def _timeout_after_stall(self, timeout: Any) -> Any:
        return None if timeout is None else self._after_stall(timeout) or 0

    def _start_thread(self, original: Any, thread: Any) -> Any:
        at_start, at_end = self._delays.thread_started(thread)
        if (at_start or at_end) and "run" not in vars(thread):

            def run_late() -> None:
                del thread.run
                self._delays.pause(at_start)
                try:
                    thread.run()
                finally:
                    self._delays.pause(at_end)

            thread.run = run_late
        return original(thread)

    def _join_thread(self, original: Any, thread: Any, timeout: Any = None) -> Any:
        timeout = self._timeout_after_stall(timeout)
        with self._waiting(timeout):
            return original(thread, timeout)

    def _wait_on_condition(self, original: Any, condition: Any, timeout: Any = None) -> Any:
        """Events, queues, semaphores, barriers and futures all wait here."""
        timeout = self._timeout_after_stall(timeout)
        with self._waiting(timeout):
            was_notified = original(condition, timeout)
        if key := self._delays.woken("wait", was_notified):
            # A thread that wakes late has not yet taken the lock again.
            state = condition._release_save()
            try:
                self._delays.pause(key)
            finally:
                condition._acquire_restore(state)
        return was_notified

    def _submit_job(self, original: Any, pool: Any, /, *arguments: Any, **keywords: Any) -> Any:
        if arguments and type(pool).__name__ != "InterpreterPoolExecutor":
            arguments = (self._late(arguments[0]), *arguments[1:])
        return original(pool, *arguments, **keywords)

    def _late(self, job: Callable[..., Any]) -> Callable[..., Any]:
        key = self._delays.job_submitted()

        def run_late(*arguments: Any, **keywords: Any) -> Any:
            self._delays.pause(key)
            return job(*arguments, **keywords)

        return run_late if key else job

    def _select(self, original: Any, selector: Any, timeout: Any = None) -> Any:
        with self._waiting(timeout):
            ready = original(selector, timeout)
        if ready:
            self._delays.pause(self._delays.woken("select"))
        return ready

    def _receive(self, original: Any, sock: Any, /, *arguments: Any, **keywords: Any) -> Any:
        timeout = socket.SocketType.gettimeout(sock)
        if timeout == 0:  # An event loop's socket never blocks.
            return original(sock, *arguments, **keywords)
        with self._waiting(timeout):
            received = original(sock, *arguments, **keywords)
        self._delays.pause(self._delays.woken("socket"))
        return received

    def _create_task(self, original: Any, /, *arguments: Any, **keywords: Any) -> Any:
        task = original(*arguments, **keywords)
        self._delays.task_created(task)
        return task

    def _call_at(
        self, original: Any, loop: Any, when: Any, *arguments: Any, **keywords: Any
    ) -> Any:
        handle = original(loop, when, *arguments, **keywords)
        # A subclass may count its calls of `time`, or run on a virtual clock.
        self._delays.timer_armed(when - self._monotonic())
        return handle

    def _call_later(
        self, original: Any, loop: Any, delay: Any, *arguments: Any, **keywords: Any
    ) -> Any:
        handle = original(loop, delay, *arguments, **keywords)
        self._delays.timer_armed(delay)
        return handle

    def _call_from_thread(self, original: Any, loop: Any, *arguments: Any, **keywords: Any) -> Any:
        if asyncio._get_running_loop() is not loop:
            self._delays.pause(self._delays.woken("callback"))
        return original(loop, *arguments, **keywords)
