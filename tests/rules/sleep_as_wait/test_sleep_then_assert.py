"""The plainest case: an action, a sleep and an assertion."""

import asyncio

import pytest


@pytest.mark.asyncio
async def test_sleep_between_an_action_and_its_assertion_is_reported(depot):
    await depot.dispatch("p1")
    await asyncio.sleep(0.5)  # expect: sleep-as-wait
    assert depot.status("p1") == "sent"
