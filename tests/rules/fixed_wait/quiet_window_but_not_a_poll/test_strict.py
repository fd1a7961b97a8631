import asyncio



async def test_quiet_window_is_a_fixed_wait(pump, alarm):
    pump.on_leak(alarm)
    await asyncio.sleep(0.1)  # expect: fixed-wait
    alarm.assert_not_called()


async def test_pause_of_a_poll_is_no_fixed_wait(pump):
    while not pump.on:
        await asyncio.sleep(0.01)
    assert pump.flow > 0
