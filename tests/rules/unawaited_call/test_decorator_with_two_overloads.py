"""Which object a decorator makes depends on whether the function is async."""

from collections.abc import Awaitable, Callable
from typing import overload


class Formula:
    def __call__(self) -> int:
        return 1


class AsyncFormula:
    async def __call__(self) -> int:
        return 1


@overload
def formula(function: Callable[[], Awaitable[int]]) -> AsyncFormula: ...
@overload
def formula(function: Callable[[], int]) -> Formula: ...
def formula(function):
    return make(function)


async def test_overload_decides_which_call_must_be_awaited():
    @formula
    def plain():
        return 1

    @formula
    async def slow():
        return 1

    plain()
    slow()  # expect: unawaited-call
