import asyncio

import pytest


async def test_poll_runs_out_silently(kiln):
    kiln.fire()
    for _ in range(50):  # expect: poll-never-fails
        if kiln.hot:
            break
        await asyncio.sleep(0.01)


async def test_poll_that_fails_in_its_else_is_left_alone(kiln):
    kiln.fire()
    for _ in range(50):
        if kiln.hot:
            break
        await asyncio.sleep(0.01)
    else:
        pytest.fail("never got hot")
