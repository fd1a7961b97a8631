"""A plain function that gives an awaitable may refuse at once, so `raises` needs no await."""

from collections.abc import Awaitable, Callable

import pytest


async def test_plain_callable_needs_no_await_only_under_raises(post: Callable[[str], Awaitable[None]]):
    with pytest.raises(RuntimeError):
        post("late")
    post("early")  # expect: unawaited-call


def run_plain(work):
    if work.__code__.co_flags & 0x80:
        raise TypeError("plain functions only")
    return work()


async def test_refusal_is_expected_where_the_helper_runs(in_a_thread):
    async def stir():
        pass

    def misuse():
        run_plain(stir)

    with pytest.raises(TypeError):
        await in_a_thread(misuse)


class Hatch:
    post: Callable[[str], Awaitable[None]]


async def test_declared_method_may_be_a_plain_function(hatch: Hatch):
    with pytest.raises(RuntimeError):
        hatch.post("late")
