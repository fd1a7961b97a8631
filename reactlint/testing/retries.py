"""`eventually` and `consistently`: repeat assertions until they hold, or while they must."""

from __future__ import annotations

import sys
from collections.abc import AsyncIterator, Awaitable, Coroutine, Iterator
from typing import Any, Self

from . import loops
from .arguments import ErrorKinds, checked_seconds
from .clocks import DEFAULT_DEADLINE, is_in_task
from .escapes import MustBeUsed, calling_code, fail_on_return, refuse_continue
from .runs import Plan, Run


class Attempt:
    """One try. It holds back a failed assertion, unless it is the last."""

    def __init__(self, run: Run, is_async: bool) -> None:
        self._run, self._is_async = run, is_async
        self._scope: loops.Scope | None = None
        self.entered = self.failed = self.is_over = False

    def __enter__(self) -> None:
        __tracebackhide__ = True
        try:
            if self.is_over:
                raise RuntimeError("this attempt is over; put `with attempt:` inside its loop")
            refuse_continue(sys._getframe(1))
        except RuntimeError:
            self._run.is_done = True
            raise
        self.entered = True
        if self._is_async:
            self._patience = self._run.plan.patience()
            self._scope = loops.Scope(self._patience, real=True).__enter__()

    def __exit__(self, kind: Any, error: BaseException | None, traceback: Any) -> bool:
        __tracebackhide__ = True
        if self._scope and self._scope.__exit__(kind, error, traceback):
            raise self._run.hung(self._patience) from error
        if error is None:
            return False
        self.failed = True
        return self._run.holds_back(error)

    def __bool__(self) -> bool:
        raise TypeError("an attempt is no condition; put the assertions under `with attempt:`")


class _Steps:
    def __init__(self, plan: Plan) -> None:
        self._run = Run(plan)
        self._attempt: Attempt | None = None

    def next_blocking(self) -> Attempt:
        __tracebackhide__ = True
        if self._end_attempt():
            self._run.block()
        if self._run.is_done:
            raise StopIteration
        if self._run.plan.hold and is_in_task():
            raise RuntimeError("a blocking hold stops the event loop; use `async for` or `await`")
        return self._begin_attempt(is_async=False)

    async def next_waiting(self) -> Attempt:
        __tracebackhide__ = True
        if self._end_attempt():
            await self._run.pause()
        if self._run.is_done:
            raise StopAsyncIteration
        return self._begin_attempt(is_async=True)

    def next_turn(self) -> Coroutine[Any, Any, Attempt]:
        __tracebackhide__ = True
        pauses = self._end_attempt()
        if self._run.is_done:
            raise StopIteration
        # A turn that is never run counts as an attempt that was never entered.
        self._attempt = Attempt(self._run, is_async=False)
        return self._take_turn(pauses)

    async def _take_turn(self, pauses: bool) -> Attempt:
        if pauses:
            await self._run.pause()
        else:
            self._run = Run(self._run.plan)  # Only here is the loop's clock in sight.
        return self._begin_attempt(is_async=False)

    def _begin_attempt(self, is_async: bool) -> Attempt:
        self._run.begin_attempt()
        self._attempt = Attempt(self._run, is_async)
        return self._attempt

    def _end_attempt(self) -> bool:
        """Whether there was one, and another is to follow it."""
        __tracebackhide__ = True
        attempt, self._attempt = self._attempt, None
        if attempt is None:
            return False
        attempt.is_over = True
        if not attempt.entered:
            raise RuntimeError("put the assertions of each attempt under `with attempt:`")
        if not attempt.failed:
            self._run.passed()
        return not self._run.is_done

    def leave(self) -> AssertionError | None:
        """The failure, if it is too early to leave."""
        attempt, run = self._attempt, self._run
        if attempt is None or run.is_done:
            return None
        attempt.is_over = True
        if attempt.failed or not attempt.entered:
            last = f"; the last one failed with: {run.failure}" if run.failure else ""
            error = AssertionError(f"the loop was left before an attempt passed{last}")
            error.__cause__ = run.failure
            return error
        if run.plan.hold:
            return AssertionError(f"the loop was left before its {run.plan.hold:g} s were over")
        return None


class _Loop:
    """Only the `for` holds it, and no traceback does, so `break` or `return` drops it at once."""

    def __init__(self, plan: Plan, in_turns: bool = False) -> None:
        self._steps, self._owner, self._in_turns = _Steps(plan), calling_code(), in_turns

    def __iter__(self) -> Self:
        return self

    def __aiter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        __tracebackhide__ = True
        return self._steps.next_turn() if self._in_turns else self._steps.next_blocking()

    def __anext__(self) -> Awaitable[Attempt]:
        return self._steps.next_waiting()

    def __del__(self) -> None:
        if error := self._steps.leave():
            fail_on_return(self._owner, error)


class Attempts(MustBeUsed):
    """Iterate with `async for` in an async test and `for` in a sync one."""

    _how_to_use = "loop over the attempts, and assert under `with attempt:`"

    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self._plan = plan

    def __iter__(self) -> Iterator[Attempt]:
        self._is_used = True
        return _Loop(self._plan)

    def __aiter__(self) -> AsyncIterator[Attempt]:
        self._is_used = True
        return _Loop(self._plan)

    def turns(self) -> Iterator[Coroutine[Any, Any, Attempt]]:
        """For a test that drives its event loop by hand. Each turn pauses, and gives an attempt.

        Write `with loop.run_until_complete(turn):`, or `with (yield turn):` under Tornado.
        """
        self._is_used = True
        return _Loop(self._plan, in_turns=True)


def eventually(
    timeout: float = DEFAULT_DEADLINE,
    *,
    interval: float | None = None,
    hold: float = 0,
    ignoring: ErrorKinds = (),
) -> Attempts:
    """Repeat `with attempt:` until its assertions hold; at the deadline, the last one fails.

    They must then stay true for `hold` seconds. The exceptions in `ignoring` are retried too, and
    others pass at once. `interval` is the longest pause between two attempts.
    """
    if callable(timeout):
        raise TypeError("`eventually` takes seconds; to wait on a function, use `until`")
    return Attempts(Plan.checked(timeout, interval, hold, ignoring))


def consistently(seconds: float, *, interval: float | None = None) -> Attempts:
    """Repeat `with attempt:` for that long, and fail at the first attempt that fails."""
    plan = Plan.checked(DEFAULT_DEADLINE, interval, checked_seconds(seconds, "the window"), ())
    return Attempts(plan._replace(retried=()))
