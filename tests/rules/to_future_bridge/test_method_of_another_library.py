


async def test_other_to_future(promise):
    await promise.to_future()
