"""The plainest case: an action, a sleep and an assertion."""

import asyncio

import pytest


@pytest.mark.asyncio
async def test_guessed_wait(depot):
    await depot.dispatch("p1")
    await asyncio.sleep(0.5)  # expect: sleep-as-wait
    assert depot.status("p1") == "sent"
