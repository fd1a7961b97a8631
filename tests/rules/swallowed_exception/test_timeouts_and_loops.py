import asyncio
import contextlib
import logging
import queue

import pytest


async def fetch_or_default(ferry):
    try:
        return await ferry.position()
    except asyncio.TimeoutError:  # expect: swallowed-exception
        return 0


async def test_timeout_turned_into_a_skip_is_reported(ferry):
    try:
        await asyncio.wait_for(ferry.sail(), 1)
    except asyncio.TimeoutError:  # expect: swallowed-exception
        pytest.skip("slow")


async def test_timeout_that_is_passed_over_is_reported(ferry):
    try:
        await asyncio.wait_for(ferry.sail(), 1)
    except TimeoutError:  # expect: swallowed-exception
        pass


async def test_broad_around_a_loop_of_checks(ferry):
    for leg in range(3):
        try:
            assert await ferry.position() == leg
        except Exception as error:  # expect: swallowed-exception
            logging.warning("leg %s: %s", leg, error)


async def test_queue_empty_may_end_a_draining_loop(ferry):
    inbox = queue.Queue()
    with contextlib.suppress(queue.Empty):
        while True:
            inbox.get_nowait()
