import asyncio



async def test_no_deadline(pump):
    while not pump.on:  # expect: unbounded-wait
        await asyncio.sleep(0.01)
    assert pump.flow > 0


async def test_deadline(pump):
    async with asyncio.timeout(5):
        while not pump.on:
            await asyncio.sleep(0.01)
    assert pump.flow > 0
