"""Track what pytest is doing, and interrupt a test in a way that lets every teardown run."""

from __future__ import annotations

import inspect
import os
import signal
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial, wraps
from types import FrameType, MethodType
from typing import Any

import pytest

from .events import CALL, COLLECTION, EXIT, SET_UP, TEARDOWN, Events
from .failures import Interrupted
from .leftover_tasks import LeftoverTasks
from .loops import running_library

# Tests, asyncio and trio all install handlers for SIGINT. Hardly any program uses SIGURG, and
# the processes that a test has started ignore it.
STOP_SIGNAL = getattr(signal, "SIGURG", None) or signal.SIGBREAK  # type: ignore[attr-defined]
_MESSAGE = "reactlint interrupted the test"


class Phases:
    """Tracks the phase. The stop signal fails the running test, and ends the session after it."""

    def __init__(self, events: Events, teardown_limit: float) -> None:
        self._events, self._teardown_limit = events, teardown_limit
        self._getpid, self._pid = os.getpid, os.getpid()
        self._leftover_tasks = LeftoverTasks()
        self._session: Any = None
        self._is_stopping = self._is_cancelled = False
        self._cancel_test: Callable[[], object] | None = None
        self.coroutine: Any = None
        """The running test, if it is async."""
        self.around_set_up: Callable[[], AbstractContextManager[None]] = nullcontext
        """Gives the context in which the `setUp` of a unittest class runs."""
        self.listeners: list[Callable[[str], None]] = []
        """Each is called with the new phase."""
        self.current, self._since = COLLECTION, events.now()

    def listen_for_stop(self) -> None:
        signal.signal(STOP_SIGNAL, self._on_stop_signal)

    def enter(self, phase: str, name: str = "") -> None:
        """Start a phase. `name` says which teardown it is, for the error if it never ends."""
        self.current, self._since = phase, self._events.now()
        self._events.send("phase", phase=phase, name=name)
        for listener in self.listeners:
            listener(phase)
        if phase == CALL and self._is_stopping:
            raise Interrupted(_MESSAGE)

    def cancel_async_test(self) -> None:
        """Fail the running async test, and let the session go on."""
        if self._cancel_test:
            self._is_cancelled = True
            self._cancel_test()

    def _on_stop_signal(self, _number: int, frame: FrameType | None) -> None:
        if self._getpid() != self._pid:  # A test has forked this process.
            return
        is_first, self._is_stopping = not self._is_stopping, True
        if self._session is not None:
            self._session.shouldstop = _MESSAGE
        if self.current == COLLECTION:
            raise KeyboardInterrupt
        if self.current == EXIT:
            raise SystemExit  # It ends the wait for threads; the atexit handlers still run.
        if self.current == TEARDOWN:
            if self._events.now() - self._since < self._teardown_limit:
                return
        elif is_first and self.current == SET_UP:
            return  # A fixture is only torn down if its set-up gets to the end.
        elif is_first and self._cancel_test and not _is_inside_async_test(frame):
            self._cancel_test()
            return
        raise Interrupted(_MESSAGE)

    def pytest_sessionstart(self, session: Any) -> None:
        self._session = session

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_setup(self) -> Generator[None, Any, None]:
        self.enter(SET_UP)
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_call(self, item: Any) -> Generator[None, Any, None]:
        with self._watching(item):
            yield
        self.enter(TEARDOWN)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_teardown(self) -> Generator[None, Any, None]:
        self.enter(TEARDOWN)
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_sessionfinish(self) -> Generator[None, Any, None]:
        self.enter(TEARDOWN, "the end of the pytest session")
        yield

    @contextmanager
    def _watching(self, item: Any) -> Iterator[None]:
        """Wrap the test, to tell it from the set-up and teardown that share pytest's call phase."""
        test = getattr(item, "obj", None)
        case: Any = getattr(test, "__self__", None)
        if hasattr(case, "_callTestMethod"):
            case._callSetUp = partial(self._call_set_up, case._callSetUp)
            case._callTestMethod = partial(self._call_test_method, case._callTestMethod)
            yield
            del case._callSetUp, case._callTestMethod
        elif inspect.iscoroutinefunction(test):
            item.obj = self._cancellable(test)
            yield
            item.obj = test
        else:
            yield

    def _call_set_up(self, call: Callable[[], None]) -> None:
        self.enter(SET_UP)
        with self.around_set_up():
            call()

    def _call_test_method(self, call: Callable[[Any], None], method: Any) -> None:
        try:
            self.enter(CALL)
            call(self._cancellable(method) if inspect.iscoroutinefunction(method) else method)
        finally:
            self.enter(TEARDOWN)

    def _cancellable(self, test: Any) -> Any:
        """Return the async test in a wrapper that turns its cancellation into a failure.

        An exception from a signal handler would leave the event loop, and not the test. The
        test's own `finally` blocks and the teardown of async fixtures need that loop.
        """
        if isinstance(test, MethodType):
            return MethodType(self._cancellable(test.__func__), test.__self__)

        @wraps(test)
        async def run_async_test(*arguments: Any, **keywords: Any) -> Any:
            __tracebackhide__ = True
            try:
                self.enter(CALL)
                with self._cancel_scope():
                    self.coroutine = test(*arguments, **keywords)
                    return await self.coroutine
            except BaseException:
                self._leftover_tasks.test_has_failed()
                raise
            finally:
                self._cancel_test = self.coroutine = None
                self._is_cancelled = False
                self.enter(TEARDOWN)

        return run_async_test

    @contextmanager
    def _cancel_scope(self) -> Iterator[None]:
        __tracebackhide__ = True
        library = running_library()
        if library == "trio":
            trio = sys.modules["trio"]
            with trio.CancelScope() as scope:
                token = trio.lowlevel.current_trio_token()
                self._cancel_test = partial(token.run_sync_soon, scope.cancel)
                yield
            if scope.cancelled_caught:
                raise Interrupted(_MESSAGE)
        elif library == "asyncio":
            task = sys.modules["asyncio.tasks"].current_task()
            if task is not None:
                self._cancel_test = partial(task.get_loop().call_soon_threadsafe, task.cancel)
            try:
                yield
            except sys.modules["asyncio.exceptions"].CancelledError as cancellation:
                if not (self._is_stopping or self._is_cancelled):
                    raise
                if hasattr(task, "uncancel"):  # anyio runs the fixtures in the same task.
                    task.uncancel()
                raise Interrupted(_MESSAGE) from cancellation
        else:
            yield


class CallPhase:
    """Starts the call phase. It is a plugin of its own because a hook wrapper must not raise."""

    def __init__(self, phases: Phases) -> None:
        self._phases = phases

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_call(self) -> None:
        self._phases.enter(CALL)


def _is_inside_async_test(frame: FrameType | None) -> bool:
    """Return True if the test's own code holds the thread, so that no cancellation can arrive."""
    if frame and str(frame.f_globals.get("__name__")).startswith(("asyncio.", "trio.")):
        return False
    while frame and frame.f_code.co_name != "run_async_test":
        frame = frame.f_back
    return frame is not None
