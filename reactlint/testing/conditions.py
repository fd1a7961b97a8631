"""`until`: wait for a function to give a true value."""

import inspect
from collections.abc import Awaitable, Callable
from contextlib import closing
from typing import Any, TypeVar, overload

from . import loops
from .arguments import ErrorKinds, checked_answer, shown
from .clocks import DEFAULT_DEADLINE, is_in_task
from .escapes import MustBeUsed
from .pending import Pending
from .retries import Attempts
from .runs import Plan

T = TypeVar("T")


class Condition(Pending[T], MustBeUsed):
    """A wait that has not begun. Await it, or call `.wait()` in a sync test."""

    _how_to_use = "await `until(...)`, or call `.wait()` on it"

    def __init__(self, predicate: Callable[[], Any], plan: Plan) -> None:
        super().__init__()
        self._predicate, self._plan = predicate, plan

    def wait(self) -> T:
        __tracebackhide__ = True
        self._is_used = True
        with closing(loops.private_runner()) as runner:
            for attempt in Attempts(self._plan):
                with attempt:
                    answer = self._predicate()
                    if inspect.isawaitable(answer) and not is_in_task():
                        answer = runner.run(self._awaited(answer))
                    value: T = _required(answer)
        return value

    async def _awaited(self, answer: Awaitable[object]) -> object:
        patience = self._plan.patience()
        with loops.Scope(patience, real=True):
            return await answer
        raise AssertionError(f"an attempt was still waiting after {patience:g} s")

    async def _run(self) -> T:
        __tracebackhide__ = True
        async for attempt in Attempts(self._plan):
            with attempt:
                answer = self._predicate()
                value: T = _required(await answer if inspect.isawaitable(answer) else answer)
        return value


def _required(answer: T) -> T:
    __tracebackhide__ = True
    if not checked_answer(answer):
        raise AssertionError(f"expected a true value, but the predicate gave {shown(answer)}")
    return answer


@overload
def until(
    predicate: Callable[[], Awaitable[T | None]],
    timeout: float = ...,
    *,
    interval: float | None = ...,
    hold: float = ...,
    ignoring: ErrorKinds = ...,
) -> Condition[T]: ...
@overload
def until(
    predicate: Callable[[], T | None],
    timeout: float = ...,
    *,
    interval: float | None = ...,
    hold: float = ...,
    ignoring: ErrorKinds = ...,
) -> Condition[T]: ...
def until(
    predicate: Callable[[], Any],
    timeout: float = DEFAULT_DEADLINE,
    *,
    interval: float | None = None,
    hold: float = 0,
    ignoring: ErrorKinds = (),
) -> Condition[Any]:
    """Call a sync or async function until it gives a true value, and give that value.

    The options are those of `eventually`.
    """
    if not callable(predicate):
        raise TypeError(f"`until` takes a function, such as a lambda, not {shown(predicate)}")
    return Condition(predicate, Plan.checked(timeout, interval, hold, ignoring))
