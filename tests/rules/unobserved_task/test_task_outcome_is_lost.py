import asyncio


async def test_task_outcome_is_lost(till):
    async def watch():
        assert await till.receipt()

    watcher = asyncio.create_task(watch())  # expect: unobserved-task
    await till.scan(1)
    watcher.cancel()
