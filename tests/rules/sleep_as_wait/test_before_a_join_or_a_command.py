"""A sleep is reported whether or not the next step waits for the earlier work."""

import asyncio
import subprocess
import time

import pytest


async def test_jobs_are_listed(yard):
    yard.submit("saw")
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    lists = await asyncio.gather(yard.running(), yard.queued())
    assert lists == [["saw"], []]


async def test_job_ends(yard):
    job = yard.submit("saw")
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    results = await asyncio.gather(job)
    assert results == ["planks"]


def test_clerk_answers():
    subprocess.Popen(["clerk"])
    time.sleep(0.1)  # expect: sleep-as-wait
    answer = subprocess.run(["ask"], timeout=5)
    assert answer.returncode == 0


async def test_saw_is_stopped_in_mid_cut(yard):
    task = asyncio.create_task(yard.saw())
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    with pytest.raises(asyncio.CancelledError):
        task.cancel()
        await task
