import asyncio


async def test_result_of_a_coroutine_on_the_same_loop_blocks(ferry):
    future = asyncio.run_coroutine_threadsafe(ferry.sail(), asyncio.get_running_loop())
    future.result(5)  # expect: blocking-wait
