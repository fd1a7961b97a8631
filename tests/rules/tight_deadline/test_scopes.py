"""A scope that the test keeps a name for is moved or inspected: it is no mere guard."""

import asyncio

import anyio
import pytest


async def test_deadline_is_put_off(crane):
    with anyio.fail_after(0.1) as scope:
        scope.deadline += 10
        await crane.lift()


async def test_crane_lifts(crane):
    with anyio.fail_after(0.1):  # expect: tight-deadline
        await crane.lift()


async def test_failure_in_its_own_words(crane):
    try:
        await asyncio.wait_for(crane.lift(), 0.1)  # expect: tight-deadline
    except TimeoutError:
        pytest.fail("still lifting")
