import asyncio


async def test_sleep_never_starts(kiln):
    kiln.fire()
    asyncio.sleep(0.2)  # expect: unawaited-call
    assert kiln.hot
