


async def test_empty_stream_passes(pump):
    async for reading in pump.readings():  # expect: empty-stream-passes
        assert reading > 0
