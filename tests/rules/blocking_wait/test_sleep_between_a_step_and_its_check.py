import time


async def test_blocks_the_loop(kiln):
    kiln.fire()
    time.sleep(0.2)  # expect: blocking-wait
    assert kiln.hot
