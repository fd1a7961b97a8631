import asyncio


async def test_a_state_can_be_read_again(kiln):
    kiln.fire()
    await asyncio.sleep(1)  # expect: sleep-as-wait
    assert kiln.get_status() == "hot"


async def test_a_lock_can_be_taken_again(kiln):
    kiln.fire()
    await asyncio.sleep(1)  # expect: sleep-as-wait
    with kiln.lock:
        assert kiln.pots == 2


async def test_a_unit_tells_what_the_sleep_outlasts(kiln):
    kiln.fire(period_ms=60)
    await asyncio.sleep(1)  # expect: sleep-as-wait
    assert kiln.pots == 2


async def test_cancelled_work_could_end_by_itself(kiln):
    kiln.firing.cancel()
    await asyncio.sleep(kiln.lag)  # expect: sleep-as-wait
    assert kiln.state == "cold"


async def test_a_delay_fires_once(kiln):
    kiln.fire(delay=0.05)
    await asyncio.sleep(0.2)  # expect: sleep-as-wait
    assert kiln.pots == 2


async def test_an_ending_survives_one_more_tick(kiln):
    kiln.fire(interval=0.05)
    await asyncio.sleep(0.2)  # expect: sleep-as-wait
    assert kiln.phase == "finished"
