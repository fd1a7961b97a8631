"""A short deadline is no hang guard where the test moves it, expects it or survives it."""

import asyncio

import anyio
import pytest


async def test_deadline_is_put_off(crane):
    with anyio.fail_after(0.1) as scope:
        scope.deadline += 10
        await crane.lift()


async def test_short_fail_after_is_reported(crane):
    with anyio.fail_after(0.1):  # expect: tight-deadline
        await crane.lift()


async def test_failure_in_its_own_words(crane):
    try:
        await asyncio.wait_for(crane.lift(), 0.1)  # expect: tight-deadline
    except TimeoutError:
        pytest.fail("still lifting")


async def test_timeout_is_noted_and_survived(crane):
    try:
        await asyncio.wait_for(crane.lift(), 0.1)
    except TimeoutError:
        print("still lifting")
    assert crane.powered


async def lift_briefly(crane):
    await asyncio.wait_for(crane.lift(), 0.1)


async def test_caller_expects_the_timeout(crane):
    with pytest.raises(TimeoutError):
        await lift_briefly(crane)
