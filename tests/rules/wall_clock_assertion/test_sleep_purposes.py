import asyncio
import time

import pytest


async def test_elapsed(mill):
    loop = asyncio.get_running_loop()
    start = loop.time()
    await mill.grind()
    assert loop.time() - start >= 0.1
    assert loop.time() - start == pytest.approx(0.1, abs=0.05)  # expect: wall-clock-assertion
    assert start <= loop.time()


@pytest.mark.xdist_group("timing")
def test_elapsed_alone(mill):
    start = time.perf_counter()
    mill.load()
    assert time.perf_counter() - start < 1
