import asyncio

import pytest


async def test_sleep_before_cancelling_a_task_is_reported(mill):
    task = asyncio.create_task(mill.grind())
    await asyncio.sleep(0.05)  # expect: sleep-as-wait
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task


async def test_peer_must_be_ready(mill, farm):
    await mill.subscribe("grain")
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    await farm.publish("grain")
    assert await mill.next() == "grain"


async def test_sleep_for_a_collection_to_empty_is_reported(mill):
    assert mill.sacks
    mill.ship()
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    assert not mill.sacks


async def test_read_waits_by_itself(mill):
    mill.start()
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    message = await mill.receive()
    assert message == "started"


async def test_whatever_the_comment_says(mill):
    mill.start()
    # Outlast the first timeout on purpose.
    await asyncio.sleep(0.2)  # expect: sleep-as-wait
    assert mill.turns == 1


async def test_step_after_a_dropped_handle(fleet):
    ticket = fleet.submit("cargo")
    del ticket
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    fleet.unload("cargo")


async def test_count_falls_after_a_dropped_handle(fleet):
    first, second = fleet.submit("a"), fleet.submit("b")
    del first
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    assert len(fleet.jobs) == 1
