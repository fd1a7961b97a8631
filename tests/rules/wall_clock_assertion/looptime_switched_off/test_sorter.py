import asyncio

import pytest


@pytest.mark.looptime
async def test_the_option_overrides_the_mark(sorter):
    loop = asyncio.get_running_loop()
    began = loop.time()
    await sorter.sort()
    assert loop.time() - began < 0.05  # expect: wall-clock-assertion
