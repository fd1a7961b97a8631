"""Where the value is out of sight, only the name says that `time()` is a loop's clock."""


async def test_wash_is_quick(laundry):
    began = laundry.loop.time()
    await laundry.wash()
    assert laundry.loop.time() - began < 0.1  # expect: wall-clock-assertion
