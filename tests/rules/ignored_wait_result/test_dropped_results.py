import asyncio
import threading

import anyio


async def test_exceptions_returned_by_gather_are_dropped(till):
    await asyncio.gather(till.scan(1), till.scan(2), return_exceptions=True)  # expect: ignored-wait-result


async def test_expiry_skips_the_check(till):
    with anyio.move_on_after(1):  # expect: ignored-wait-result
        assert await till.total() == 3


def test_result_of_a_timed_event_wait_is_dropped(till):
    printed = threading.Event()
    till.print_receipt(on_done=printed.set)
    printed.wait(2)  # expect: ignored-wait-result


def test_asserted_event_wait_is_left_alone(till):
    printed = threading.Event()
    till.print_receipt(on_done=printed.set)
    assert printed.wait(2)
