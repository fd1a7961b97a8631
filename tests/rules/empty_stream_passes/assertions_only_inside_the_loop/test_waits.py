


async def test_count_asserted_after_the_loop_rules_out_an_empty_stream(pump):
    count = 0
    async for reading in pump.readings():
        assert reading
        count += 1
    assert count
