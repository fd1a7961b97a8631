import threading

import trio


async def test_move_on_after_can_skip_the_assertion(ferry):
    with trio.move_on_after(1):  # expect: ignored-wait-result
        position = await ferry.position()
        assert position == 3


def test_result_of_a_conditions_wait_for_is_dropped(ferry):
    arrived = threading.Condition()
    with arrived:
        arrived.wait_for(lambda: ferry.docked, timeout=1)  # expect: ignored-wait-result
