"""`until`: wait for a function to return a true value."""

from __future__ import annotations

import inspect
from collections.abc import Awaitable, Callable
from contextlib import closing
from typing import Any, TypeVar, overload

from .arguments import ExceptionTypes, short_repr
from .deadlines import DEFAULT_TIMEOUT
from .escapes import MustBeUsed
from .loops import PrivateLoop, find_loop, running_loop
from .pending import Pending
from .predicates import AwaitedPredicate, call_predicate, is_satisfied
from .runs import AttemptLimit, RetryOptions, Run, start_blocking_run, validate_options

T = TypeVar("T")


class Condition(Pending[T], MustBeUsed):
    """A wait that has not begun. Await it, or call `.wait()` in a sync test."""

    _how_to_use = "await `until(...)`, or call `.wait()` on it"

    def __init__(self, predicate: Callable[[], Any], options: RetryOptions) -> None:
        super().__init__()
        self._predicate, self._options = predicate, options

    def wait(self) -> T:
        __tracebackhide__ = True
        self._is_used = True
        run = start_blocking_run(self._options)
        with closing(PrivateLoop()) as private_loop:
            while True:
                with _AttemptRecorder(run):
                    result: T = call_predicate(self._predicate)
                    if inspect.isawaitable(result) and not find_loop():
                        result = private_loop.run(_await_result(result, run))
                    _assert_satisfied(result)
                if run.is_done:
                    return result
                run.block()

    async def _run(self) -> T:
        __tracebackhide__ = True
        with closing(Run(self._options, running_loop())) as run:
            while True:
                with _AttemptRecorder(run):
                    result: T = call_predicate(self._predicate)
                    if inspect.isawaitable(result):
                        result = await _await_result(result, run)
                    _assert_satisfied(result)
                if run.is_done:
                    return result
                await run.pause()


class _AttemptRecorder:
    """Runs its block as one attempt, and swallows the error if another attempt will follow."""

    def __init__(self, run: Run) -> None:
        self._run = run

    def __enter__(self) -> None:
        self._run.begin_attempt()

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if error is None:
            self._run.record_success()
        return error is not None and self._run.should_retry(error)


async def _await_result(awaitable: Awaitable[object], run: Run) -> Any:
    __tracebackhide__ = True
    with AttemptLimit(run):
        return await AwaitedPredicate(awaitable)


def _assert_satisfied(result: object) -> None:
    __tracebackhide__ = True
    if not is_satisfied(result):
        raise AssertionError(f"expected a true value, but the predicate gave {short_repr(result)}")


@overload
def until(
    predicate: Callable[[], Awaitable[T | None]],
    timeout: float = ...,
    *,
    interval: float | None = ...,
    hold: float = ...,
    ignoring: ExceptionTypes = ...,
) -> Condition[T]: ...
@overload
def until(
    predicate: Callable[[], T | None],
    timeout: float = ...,
    *,
    interval: float | None = ...,
    hold: float = ...,
    ignoring: ExceptionTypes = ...,
) -> Condition[T]: ...
def until(
    predicate: Callable[[], Any],
    timeout: float = DEFAULT_TIMEOUT,
    *,
    interval: float | None = None,
    hold: float = 0,
    ignoring: ExceptionTypes = (),
) -> Condition[Any]:
    """Return a wait that calls a sync or async function until its result is true.

    The wait returns that result. The options are those of `eventually`.
    """
    if not callable(predicate):
        raise TypeError(f"`until` takes a function, such as a lambda, not {short_repr(predicate)}")
    return Condition(predicate, validate_options(timeout, interval, hold, ignoring))
