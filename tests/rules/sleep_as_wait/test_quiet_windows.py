import asyncio


async def test_task_is_still_waiting(mill):
    task = asyncio.create_task(mill.grind())
    await asyncio.sleep(0.1)
    assert not task.done()
    mill.load()
    assert await task == 3


async def test_sleep_before_asserting_a_list_is_still_empty_is_a_window(mill):
    seen = []
    mill.on_jam(seen.append)
    await asyncio.sleep(0.1)
    assert seen == []
    assert len(seen) == 0


async def test_sleep_before_comparing_with_an_earlier_value_is_a_window(mill):
    mill.stop()
    before = mill.turns
    await asyncio.sleep(0.1)
    assert mill.turns == before


async def test_same_assertion_before_and_after(mill):
    assert mill.turns == 3
    mill.stop()
    await asyncio.sleep(0.1)
    assert mill.turns == 3


async def test_count_stays_after_a_poll(mill):
    while len(mill.sacks) > 1:
        await asyncio.sleep(0.01)
    await asyncio.sleep(0.2)
    assert len(mill.sacks) == 1


async def test_state_stays_after_a_poll(fleet):
    fleet.retire("a")
    while len(fleet.boats) != 1:
        await asyncio.sleep(0.01)
    await asyncio.sleep(0.2)
    assert len(fleet.boats) == 1
    assert "retired" in fleet.log
