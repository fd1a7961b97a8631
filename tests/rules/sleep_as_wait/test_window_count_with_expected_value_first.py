"""The count was reached by an explicit wait; the sleep shows that it stays there."""
import asyncio


async def test_reached_count_with_the_expected_value_first_is_a_window(bakery, ovens):
    bakery.bake("rye")
    await ovens.wait_for_batches(1)
    bakery.bake("spelt")
    await asyncio.sleep(0.1)
    assert 1 == len(ovens.batches)
