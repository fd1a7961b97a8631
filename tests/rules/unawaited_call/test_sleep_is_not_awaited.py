import asyncio


async def test_dropped_asyncio_sleep_is_reported(kiln):
    kiln.fire()
    asyncio.sleep(0.2)  # expect: unawaited-call
    assert kiln.hot
