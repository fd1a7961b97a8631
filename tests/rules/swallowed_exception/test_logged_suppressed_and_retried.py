import asyncio
import contextlib
import logging

import pytest


async def read_or_none(till):
    try:
        return await asyncio.wait_for(till.read(), 5)
    except Exception:  # expect: swallowed-exception
        return None


async def test_failed_assertion_that_is_only_logged_is_reported(till):
    try:
        assert await till.total() == 3
    except AssertionError:  # expect: swallowed-exception
        logging.exception("wrong total")


async def test_suppress_hides_a_failed_assertion(till):
    with contextlib.suppress(Exception):  # expect: swallowed-exception
        assert await till.total() == 3


async def test_timeout_skips_the_check(till):
    try:
        receipt = await asyncio.wait_for(till.receipt(), 1)
        assert receipt.total == 3
    except asyncio.TimeoutError:  # expect: swallowed-exception
        pass


async def test_broad_handler_catches_the_tripwire(till):
    try:
        await till.refund(-1)
        assert False, "accepted"
    except Exception:  # expect: swallowed-exception
        pass


async def test_pytest_fail_gets_through(till):
    try:
        await till.refund(-1)
        pytest.fail("accepted")
    except Exception:
        pass


async def test_expected_error_with_else(till):
    try:
        await till.refund(-1)
    except ValueError:
        pass
    else:
        pytest.fail("accepted")


async def test_suppress_in_cleanup_is_left_alone(till):
    task = asyncio.create_task(till.serve())
    try:
        assert await till.total() == 0
    finally:
        task.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await task
        with contextlib.suppress(Exception):
            await till.close()


async def test_retry_that_raises_in_the_end(till):
    for attempt in range(20):
        try:
            assert await till.total() == 3
            break
        except AssertionError:
            if attempt == 19:
                raise
            await asyncio.sleep(0.05)
