"""Call a predicate, and reject a result that is true only because some work has not run."""

from __future__ import annotations

import gc
import inspect
import re
import sys
import warnings
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from functools import partial
from threading import RLock, local
from types import CoroutineType
from typing import Any, TypeVar

from .arguments import short_repr

T = TypeVar("T")

# While origins are tracked, a coroutine and its warning name the functions that created it.
_ORIGIN_DEPTH = 100
_NEVER_AWAITED = r"(?s)(coroutine '[^\n]*' was never awaited).*, in call_predicate\n"
_CONTAINER_DEPTH = 3


class _WarningHook:
    """Receives Python's "never awaited" warnings while a predicate runs in any thread.

    `warnings.catch_warnings` would not do, because threads can leave it in any order.
    """

    def __init__(self) -> None:
        self._lock, self._users = RLock(), 0
        self._thread = local()
        self._show_others = warnings.showwarning

    def __enter__(self) -> list[str]:
        """Return a list that receives the warnings about this thread's predicate."""
        with self._lock:
            self._users += 1
            # This filter matches only coroutines that a predicate created, so it can stay.
            warnings.filterwarnings("always", _NEVER_AWAITED, RuntimeWarning)
            if warnings.showwarning is not self:
                self._show_others, warnings.showwarning = warnings.showwarning, self
        dropped: list[str] = []
        self._calls.append(dropped)
        return dropped

    def __exit__(self, *_: object) -> None:
        self._calls.pop()
        with self._lock:
            self._users -= 1
            if not self._users and warnings.showwarning is self:
                warnings.showwarning = self._show_others

    def __call__(self, message: Warning | str, *args: Any, **kwargs: Any) -> None:
        match = re.match(_NEVER_AWAITED, str(message))
        if match and self._calls:
            self._calls[-1].append(match[1])
        else:
            self._show_others(message, *args, **kwargs)

    @property
    def _calls(self) -> list[list[str]]:
        calls: list[list[str]] = vars(self._thread).setdefault("calls", [])
        return calls


_warning_hook = _WarningHook()


def call_predicate(predicate: Callable[..., T], *args: Any) -> T:
    """Return the predicate's result, or raise TypeError if it drops a coroutine that it created."""
    __tracebackhide__ = True
    depth = sys.get_coroutine_origin_tracking_depth()
    with _warning_hook as dropped:
        sys.set_coroutine_origin_tracking_depth(_ORIGIN_DEPTH)
        try:
            result = predicate(*args)
        except StopIteration:  # A step of an async predicate has returned.
            if not dropped:
                raise
        finally:
            sys.set_coroutine_origin_tracking_depth(depth)
    if dropped:
        raise _never_awaited(dropped[0])
    return result


def _never_awaited(problem: str) -> TypeError:
    return TypeError(f"in the predicate, {problem}; use an `async def` with `until`, and await it")


class AwaitedPredicate:
    """Awaits what a predicate returned, and runs each step of it through `call_predicate`."""

    def __init__(self, awaitable: Awaitable[object]) -> None:
        self._coroutine = _await(awaitable)
        self.send = partial(call_predicate, self._coroutine.send)
        self.throw = partial(call_predicate, self._coroutine.throw)
        self.close = self._coroutine.close

    def __await__(self) -> Any:
        return self

    def __next__(self) -> object:
        __tracebackhide__ = True
        return self.send(None)


async def _await(awaitable: Awaitable[object]) -> object:
    __tracebackhide__ = True
    return await awaitable


def is_satisfied(result: object) -> bool:
    """Return True if a predicate's result is true. Raise TypeError if it could never be false."""
    __tracebackhide__ = True
    if result is None or isinstance(result, bool):
        return bool(result)
    if inspect.isawaitable(result):
        if inspect.iscoroutine(result):
            result.close()
        kind, advice = "an awaitable", "use `await until(...)`, with a predicate that awaits it"
    elif _is_lazy_iterator(result):
        kind, advice = "an iterator", "read its items, for example with `list()`"
    elif inspect.ismethod(result) or inspect.isbuiltin(result):
        kind, advice = "a method", "call it"
    else:
        _reject_coroutines_in(result)
        return bool(result)
    raise TypeError(
        f"the predicate returned {kind}, which is always true: {short_repr(result)}; {advice}"
    )


def _is_lazy_iterator(value: object) -> bool:
    """Return True if the value is an iterator that is true even when it has no items.

    An open file or connection does not count, because a test may wait until it can open one.
    """
    return isinstance(value, (Iterator, AsyncIterator)) and not any(
        hasattr(type(value), method) for method in ("__bool__", "__len__", "read", "receive")
    )


def _reject_coroutines_in(result: object) -> None:
    coroutines = list(_unstarted_coroutines(result, _CONTAINER_DEPTH))
    for coroutine in coroutines:
        coroutine.close()
    if coroutines:
        raise _never_awaited(f"coroutine {coroutines[0].__qualname__!r} was never awaited")


def _unstarted_coroutines(value: Any, depth: int) -> Iterator[CoroutineType[Any, Any, Any]]:
    """Yield the coroutines in built-in containers that a predicate created and nothing started."""
    kind = type(value)
    if kind is CoroutineType:
        is_ours = any(name == call_predicate.__name__ for *_, name in value.cr_origin or ())
        if is_ours and inspect.getcoroutinestate(value) == inspect.CORO_CREATED:
            yield value
    elif depth and issubclass(kind, (list, tuple, set, frozenset, dict, deque)):
        # Iterating could run a subclass's code, or fail if another thread changes the container.
        for item in gc.get_referents(value):
            yield from _unstarted_coroutines(item, depth - 1)
