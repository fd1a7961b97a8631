import time


async def test_sync_sleep_between_a_step_and_its_check_blocks(kiln):
    kiln.fire()
    time.sleep(0.2)  # expect: blocking-wait
    assert kiln.hot
