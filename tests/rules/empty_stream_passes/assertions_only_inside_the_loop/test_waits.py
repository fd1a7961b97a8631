


async def test_counted(pump):
    count = 0
    async for reading in pump.readings():
        assert reading
        count += 1
    assert count
