"""A sleep is reported whether or not the next step waits for the earlier work."""

import asyncio
import subprocess
import time

import pytest


async def test_sleep_before_gathering_other_calls_is_reported(yard):
    yard.submit("saw")
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    lists = await asyncio.gather(yard.running(), yard.queued())
    assert lists == [["saw"], []]


async def test_sleep_before_gathering_the_job_is_reported(yard):
    job = yard.submit("saw")
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    results = await asyncio.gather(job)
    assert results == ["planks"]


def test_sleep_between_two_commands_is_reported():
    subprocess.Popen(["clerk"])
    time.sleep(0.1)  # expect: sleep-as-wait
    answer = subprocess.run(["ask"], timeout=5)
    assert answer.returncode == 0


async def test_sleep_before_a_cancel_under_raises_is_reported(yard):
    task = asyncio.create_task(yard.saw())
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    with pytest.raises(asyncio.CancelledError):
        task.cancel()
        await task
