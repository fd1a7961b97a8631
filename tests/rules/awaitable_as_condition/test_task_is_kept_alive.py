import asyncio


async def knock(door):
    await door.knock()


async def is_open(door):
    return await door.state() == "open"


async def test_the_wait_is_the_check(door):
    task = asyncio.create_task(knock(door))
    await asyncio.wait_for(door.opened.wait(), 5)
    assert task


async def test_the_task_has_an_answer(door):
    task = asyncio.create_task(is_open(door))
    await door.push()
    assert task  # expect: awaitable-as-condition


async def test_nothing_else_waits(door):
    task = asyncio.create_task(knock(door))
    await asyncio.sleep(0)
    assert task  # expect: awaitable-as-condition
