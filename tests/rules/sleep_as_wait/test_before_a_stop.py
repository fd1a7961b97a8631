"""A sleep before a stop is a guess at how far the work has got, whatever is checked afterwards."""

import asyncio
import contextlib

import anyio
import pytest


async def test_sleep_before_a_cancel_and_a_check_is_reported(mill):
    task = asyncio.create_task(mill.grind())
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    task.cancel()
    with contextlib.suppress(asyncio.CancelledError):
        await task
    assert mill.flour == 3


async def test_progress_is_read_back(mill):
    await mill.load("rye")
    task = asyncio.create_task(mill.grind())
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert await mill.weigh("rye") == 3


async def test_sleep_before_a_cancel_and_an_unrelated_check_is_reported(mill):
    task = asyncio.create_task(mill.grind())
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert await mill.echo("hello") == "hello"


async def test_work_is_let_finish(mill):
    task = asyncio.create_task(mill.grind())
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    mill.stop()
    await asyncio.wait_for(task, 5)
    assert mill.flour == 3


async def test_sleep_between_start_and_stop_is_reported(recorder, tape):
    await recorder.start()
    await asyncio.sleep(2)  # expect: sleep-as-wait
    await recorder.stop()
    with tape.play() as playback:
        assert playback.tracks == 1


async def test_subscription_must_have_taken(mill, farm):
    await mill.subscribe("grain")
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    await mill.disconnect()
    await farm.publish("grain")
    assert farm.kept_for(mill) == ["grain"]


async def test_group_waits_for_its_tasks(mill):
    async with anyio.create_task_group() as group:
        group.start_soon(mill.grind)
        await anyio.sleep(0.1)  # expect: sleep-as-wait
    assert mill.flour == 3


async def check_a_recording(recorder, tape):
    await recorder.start()
    await asyncio.sleep(2)  # expect: sleep-as-wait
    await recorder.stop()
    with tape.play() as playback:
        assert playback.tracks == 1


async def test_sleep_between_start_and_stop_in_a_helper_is_reported(recorder, tape):
    await check_a_recording(recorder, tape)


async def test_output_is_collected_after_the_stop(mill, chute):
    mill.start()
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    mill.stop()
    sacks = set()
    while not chute.empty():
        sack = chute.get_nowait()
        sacks.add(sack)
    assert sacks == {"rye", "oats"}


async def test_output_is_listed_after_the_stop(mill, chute):
    mill.start()
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    mill.stop()
    sacks = []
    for _ in range(2):
        sacks.append(chute.get_nowait())
    assert sacks == ["rye", "oats"]


async def test_another_object_is_filled_after_the_stop(mill, farm):
    mill.start()
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    mill.stop()
    cart = farm.new_cart()
    cart.add("rye")
    assert cart.load == 1


async def test_the_rest_is_done_by_hand_after_the_stop(mill):
    mill.start()
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    mill.stop()
    while mill.grind_one():
        pass
    assert mill.flour == 3
