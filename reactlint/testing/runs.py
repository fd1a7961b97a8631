"""Decide when a series of attempts pauses, passes and fails."""

from __future__ import annotations

import sys
from functools import partial
from traceback import format_exception_only, walk_tb
from typing import Any, NamedTuple

from .arguments import ExceptionTypes, validate_exception_types, validate_seconds
from .deadlines import DEFAULT_TIMEOUT, Deadline
from .loops import Loop, find_loop, running_loop
from .threads import Latch, real_time, set_later

SHORTEST_ATTEMPT_LIMIT = 1.0
"""The real seconds that an async attempt may take, however short the timeout is."""


class RetryOptions(NamedTuple):
    timeout: float
    interval: float | None
    hold: float
    retried: tuple[type[BaseException], ...]


def validate_options(
    timeout: float, interval: float | None, hold: float, ignoring: ExceptionTypes
) -> RetryOptions:
    """Return the options of `until` or `eventually`, or raise if one of them is wrong."""
    ignored = validate_exception_types(ignoring, "`ignoring`")
    if BaseException in ignored:
        raise TypeError("`ignoring` BaseException would swallow cancellation and Ctrl-C")
    return RetryOptions(
        validate_seconds(timeout, "timeout"),
        None if interval is None else validate_seconds(interval, "interval"),
        validate_seconds(hold, "hold"),
        (AssertionError, *ignored),
    )


class Run:
    """One series of attempts. It first has to reach a success, and then to hold it."""

    def __init__(self, options: RetryOptions, loop: Loop | None) -> None:
        self.options = options
        self.is_done = False
        self.last_failure: BaseException | None = None
        self._deadline = Deadline(options.timeout, loop)
        self._attempts = 0
        self._is_holding = self._is_last_attempt = False
        self._failure_text, self._failure_since = "", 0.0

    def close(self) -> None:
        self.is_done = True
        self._deadline.close()

    def begin_attempt(self) -> None:
        self._attempts += 1
        # The last attempt begins after the deadline, so a stall of the machine hides no change.
        self._is_last_attempt = self._deadline.is_reached

    def record_success(self) -> None:
        self.last_failure = None
        if not self.options.hold or (self._is_holding and self._is_last_attempt):
            self.close()
        elif not self._is_holding:
            self._is_holding = True
            self._deadline.restart(self.options.hold)

    def should_retry(self, error: BaseException) -> bool:
        """Return True if another attempt follows. Otherwise add a note on the wait to the error."""
        if self.is_done:
            return False
        elapsed = self._deadline.elapsed
        if self._is_holding or not self.options.retried:
            _add_note(error, f"held for {elapsed:.3g} s of the {self.options.hold:g} s required")
        elif isinstance(error, self.options.retried) or _is_failed_pytest_check(error):
            text = "".join(format_exception_only(type(error), error))
            if text != self._failure_text:
                self._failure_text, self._failure_since = text, elapsed
            self.last_failure = error
            if not self._is_last_attempt:
                return True
            unchanged = min(elapsed - self._failure_since, self.options.timeout)
            _add_note(
                error,
                f"still failing after {self.options.timeout:g} s and {self._attempts} attempt(s), "
                f"in this way for the last {unchanged:.3g} s",
            )
        self.close()
        return False

    def block(self) -> None:
        """Pause until the next attempt, in a sync test."""
        Latch().block(self._deadline.next_pause(self.options.interval))

    async def pause(self) -> None:
        """Pause until the next attempt, in an async test."""
        await self._deadline.pause(self._deadline.next_pause(self.options.interval))
        if self._deadline.is_reached:
            await running_loop().settle()

    def attempt_limit(self) -> float:
        """Return the real seconds for which an async attempt may wait."""
        timeout = self.options.timeout
        if self._deadline.is_virtual:
            timeout = min(timeout, DEFAULT_TIMEOUT)
        return max(timeout, SHORTEST_ATTEMPT_LIMIT)

    def give_up(self) -> AssertionError:
        """End the run, and return the failure for an attempt that has reached its limit."""
        self.close()
        problem = f"attempt {self._attempts} was still waiting after {self.attempt_limit():g} s"
        if self.last_failure is not None:
            problem += f"; the one before failed with {self._failure_text}"
        return AssertionError(problem)


class AttemptLimit:
    """Cancels an async attempt that waits for too long, and fails its run.

    It counts real time, because a virtual clock would jump past an attempt's I/O and threads.
    """

    def __init__(self, run: Run) -> None:
        self._run, self._loop = run, running_loop()
        self._scope = self._loop.cancel_scope()
        self._timer: Latch | None = None
        self._is_over = False

    def __enter__(self) -> None:
        self._scope.__enter__()
        self._started = real_time()
        self._loop.call_soon(self._check)  # An attempt that never waits needs no thread.

    def _check(self) -> None:
        if self._is_over:
            return
        remaining = self._run.attempt_limit() - (real_time() - self._started)
        if remaining <= 0:
            self._scope.cancel()
            return
        self._timer = Latch()
        self._timer.when_set(partial(self._loop.call_soon, self._check))
        # The limit shrinks if the clock proves virtual in the meantime.
        set_later(self._timer, min(remaining, DEFAULT_TIMEOUT))

    def __exit__(self, kind: Any, error: BaseException | None, traceback: Any) -> None:
        __tracebackhide__ = True
        self._is_over = True
        if self._timer:
            self._timer.set()
        if self._scope.__exit__(kind, error, traceback) and error is not None:
            raise self._run.give_up() from error


def start_blocking_run(options: RetryOptions) -> Run:
    """Return a run for a plain `for` or `.wait()`. It counts real time, since no loop can run."""
    if options.hold and find_loop():
        raise RuntimeError("a blocking hold stops the event loop; use `async for` or `await`")
    return Run(options, None)


def _is_failed_pytest_check(error: BaseException) -> bool:
    """Return True if the error comes from `pytest.raises`, `pytest.warns` or a similar check.

    These call `pytest.fail` as they exit. A test's own call, or pytest-timeout's, must end the run.
    """
    pytest = sys.modules.get("pytest")
    if pytest is None or type(error) is not pytest.fail.Exception:
        return False
    functions = [frame.f_code.co_name for frame, _ in walk_tb(error.__traceback__)]
    return functions[-2:-1] in (["__exit__"], ["raises"])


def _add_note(error: BaseException, note: str) -> None:
    # `add_note` needs Python 3.11, but pytest shows these notes on older versions too.
    vars(error).setdefault("__notes__", []).append(note)
