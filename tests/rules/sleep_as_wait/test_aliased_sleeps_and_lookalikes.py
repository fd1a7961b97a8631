import asyncio
from asyncio import sleep as pause

import anyio


async def test_aliased(kiln):
    kiln.fire()
    await pause(0.2)  # expect: sleep-as-wait
    assert kiln.hot


async def test_anyio(kiln):
    kiln.fire()
    await anyio.sleep(1)  # expect: sleep-as-wait
    reading = await kiln.read()
    assert reading > 900


async def test_one_loop_turn(kiln):
    kiln.fire()
    await asyncio.sleep(0)
    assert kiln.lit


def test_method_named_sleep(cat):
    cat.sleep(5)
    assert cat.rested
