


async def test_assertions_only_in_the_loop_pass_on_an_empty_stream(pump):
    async for reading in pump.readings():  # expect: empty-stream-passes
        assert reading > 0
