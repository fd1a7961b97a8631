import asyncio
from asyncio import sleep as pause

import anyio


async def test_sleep_imported_under_another_name_is_reported(kiln):
    kiln.fire()
    await pause(0.2)  # expect: sleep-as-wait
    assert kiln.hot


async def test_anyio_sleep_before_a_read_is_reported(kiln):
    kiln.fire()
    await anyio.sleep(1)  # expect: sleep-as-wait
    reading = await kiln.read()
    assert reading > 900


async def test_sleep_of_zero_is_left_alone(kiln):
    kiln.fire()
    await asyncio.sleep(0)
    assert kiln.lit


def test_unknown_method_named_sleep_is_left_alone(cat):
    cat.sleep(5)
    assert cat.rested
