import asyncio


async def test_blocking_future(ferry):
    future = asyncio.run_coroutine_threadsafe(ferry.sail(), asyncio.get_running_loop())
    future.result(5)  # expect: blocking-wait
