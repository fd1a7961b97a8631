import asyncio



async def test_poll_with_no_deadline_is_reported(pump):
    while not pump.on:  # expect: unbounded-wait
        await asyncio.sleep(0.01)
    assert pump.flow > 0


async def test_poll_inside_a_timeout_is_left_alone(pump):
    async with asyncio.timeout(5):
        while not pump.on:
            await asyncio.sleep(0.01)
    assert pump.flow > 0
