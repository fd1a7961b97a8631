"""`eventually` and `consistently`: repeat assertions until they pass, or while they must pass."""

from __future__ import annotations

import sys
from collections.abc import AsyncIterator, Awaitable, Coroutine, Iterator
from typing import Any

from .arguments import ExceptionTypes, validate_seconds
from .blocks import find_mistake
from .deadlines import DEFAULT_TIMEOUT
from .escapes import MustBeUsed, calling_code, fail_on_return
from .loops import running_loop
from .runs import AttemptLimit, RetryOptions, Run, start_blocking_run, validate_options


class Attempt:
    """One attempt. It swallows a failed assertion if another attempt will follow."""

    def __init__(self, run: Run, *, is_async: bool) -> None:
        self._run = run
        self._is_async = is_async
        self._limit: AttemptLimit | None = None
        self.entered = self.failed = self.is_over = False

    def __enter__(self) -> None:
        __tracebackhide__ = True
        if self.is_over:
            mistake: str | None = "this attempt is over; put `with attempt:` inside its loop"
        else:
            # Leaving a hold early fails in any case, with a message of its own.
            mistake = find_mistake(sys._getframe(1), may_exit_early=self._run.options.hold > 0)
        if mistake:
            self._run.close()
            raise RuntimeError(mistake)
        self.entered = True
        if self._is_async:
            self._limit = AttemptLimit(self._run)
            self._limit.__enter__()

    def __exit__(self, kind: Any, error: BaseException | None, traceback: Any) -> bool:
        __tracebackhide__ = True
        if self._limit:
            self._limit.__exit__(kind, error, traceback)
        if error is None:
            return False
        self.failed = True
        return self._run.should_retry(error)

    def __bool__(self) -> bool:
        raise TypeError("an attempt cannot be used as a condition; assert under `with attempt:`")


class _AttemptSeries:
    """Hands out the attempts of one run, and checks that each of them was used."""

    def __init__(self, options: RetryOptions) -> None:
        self._options = options
        self._run: Run | None = None
        self._attempt: Attempt | None = None
        self._has_pending_turn = False

    def next_blocking(self) -> Attempt:
        __tracebackhide__ = True
        if self._end_attempt():
            raise StopIteration
        if self._run:
            self._run.block()
        else:
            self._run = start_blocking_run(self._options)
        return self._begin_attempt(self._run, is_async=False)

    async def next_async(self) -> Attempt:
        __tracebackhide__ = True
        if self._end_attempt():
            raise StopAsyncIteration
        return await self._pause_and_begin(is_async=True)

    def next_turn(self) -> Coroutine[Any, Any, Attempt]:
        __tracebackhide__ = True
        if self._end_attempt():
            raise StopIteration
        self._has_pending_turn = True
        return self._pause_and_begin(is_async=False)

    async def _pause_and_begin(self, *, is_async: bool) -> Attempt:
        self._has_pending_turn = False
        if self._run is None:
            self._run = Run(self._options, running_loop())
        else:
            try:
                await self._run.pause()
            except BaseException:
                self._run.close()
                raise
        return self._begin_attempt(self._run, is_async=is_async)

    def _begin_attempt(self, run: Run, *, is_async: bool) -> Attempt:
        run.begin_attempt()
        self._attempt = Attempt(run, is_async=is_async)
        return self._attempt

    def _end_attempt(self) -> bool:
        """Return True if the run is over, after recording the outcome of the current attempt."""
        __tracebackhide__ = True
        attempt, self._attempt = self._attempt, None
        if self._has_pending_turn or (attempt is not None and not attempt.entered):
            self._has_pending_turn = False
            raise RuntimeError("put the assertions of each attempt under `with attempt:`")
        if self._run is None:
            return False
        if attempt is not None:
            attempt.is_over = True
            if not attempt.failed:
                self._run.record_success()
        return self._run.is_done

    def leave(self) -> AssertionError | None:
        """End the run, and return an error if it is too early for that."""
        attempt, run = self._attempt, self._run
        was_running = run is not None and not run.is_done
        if run:
            run.close()
        if not self._has_pending_turn and (attempt is None or not was_running):
            return None
        if attempt is not None:
            attempt.is_over = True
        if attempt is None or attempt.failed or not attempt.entered:
            failure = run.last_failure if run else None
            detail = "" if failure is None else f"; the last one failed with: {failure}"
            error = AssertionError(f"the loop was left before an attempt passed{detail}")
            error.__cause__ = failure
            return error
        if self._options.hold:
            return AssertionError(
                f"the loop was left before its {self._options.hold:g} s were over"
            )
        return None


class _AttemptIterator:
    """Only the `for` refers to this object, so `break` or `return` drops it at once.

    The state is in a separate object, because tracebacks keep that one alive.
    """

    def __init__(self, options: RetryOptions, *, in_turns: bool = False) -> None:
        self._series = _AttemptSeries(options)
        self._owner, self._in_turns = calling_code(), in_turns

    def __iter__(self) -> _AttemptIterator:
        return self

    def __aiter__(self) -> _AttemptIterator:
        return self

    def __next__(self) -> Any:
        __tracebackhide__ = True
        return self._series.next_turn() if self._in_turns else self._series.next_blocking()

    def __anext__(self) -> Awaitable[Attempt]:
        return self._series.next_async()

    def __del__(self) -> None:
        error = self._series.leave()
        if error:
            fail_on_return(self._owner, error)


class Attempts(MustBeUsed):
    """A series of attempts. Iterate with `async for` in an async test, and `for` in a sync one."""

    _how_to_use = "loop over the attempts, and assert under `with attempt:`"

    def __init__(self, options: RetryOptions) -> None:
        super().__init__()
        self._options = options

    def __iter__(self) -> Iterator[Attempt]:
        self._is_used = True
        return _AttemptIterator(self._options)

    def __aiter__(self) -> AsyncIterator[Attempt]:
        self._is_used = True
        return _AttemptIterator(self._options)

    def turns(self) -> Iterator[Coroutine[Any, Any, Attempt]]:
        """Return coroutines that each pause and then return an attempt.

        This is for a test that runs its event loop by hand. Write
        `with loop.run_until_complete(turn):`, or `with (yield turn):` under Tornado.
        """
        self._is_used = True
        return _AttemptIterator(self._options, in_turns=True)


def eventually(
    timeout: float = DEFAULT_TIMEOUT,
    *,
    interval: float | None = None,
    hold: float = 0,
    ignoring: ExceptionTypes = (),
) -> Attempts:
    """Return attempts that repeat `with attempt:` until its assertions pass.

    At the deadline, the last failure is raised. After a success, the assertions must keep passing
    for `hold` seconds. Exceptions listed in `ignoring` are retried too, and any other exception
    is raised at once. `interval` is the longest pause between two attempts.
    """
    if callable(timeout):
        raise TypeError("`eventually` takes seconds; to wait on a function, use `until`")
    return Attempts(validate_options(timeout, interval, hold, ignoring))


def consistently(seconds: float, *, interval: float | None = None) -> Attempts:
    """Return attempts that repeat `with attempt:` for that long. The first failure is raised."""
    window = validate_seconds(seconds, "the window")
    return Attempts(validate_options(DEFAULT_TIMEOUT, interval, window, ())._replace(retried=()))
