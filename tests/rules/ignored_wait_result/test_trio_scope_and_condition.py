import threading

import trio


async def test_trio_expiry(ferry):
    with trio.move_on_after(1):  # expect: ignored-wait-result
        position = await ferry.position()
        assert position == 3


def test_condition_wait(ferry):
    arrived = threading.Condition()
    with arrived:
        arrived.wait_for(lambda: ferry.docked, timeout=1)  # expect: ignored-wait-result
