"""Where the value is out of sight, only the name says that `time()` is a loop's clock."""


async def test_time_of_an_attribute_named_loop_is_a_clock(laundry):
    began = laundry.loop.time()
    await laundry.wash()
    assert laundry.loop.time() - began < 0.1  # expect: wall-clock-assertion
