import asyncio



async def test_window(pump, alarm):
    pump.on_leak(alarm)
    await asyncio.sleep(0.1)  # expect: fixed-wait
    alarm.assert_not_called()


async def test_poll(pump):
    while not pump.on:
        await asyncio.sleep(0.01)
    assert pump.flow > 0
