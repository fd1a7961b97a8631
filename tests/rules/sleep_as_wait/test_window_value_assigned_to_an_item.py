"""The value is the one that the test put there."""
import asyncio


async def test_sleep_before_asserting_an_assigned_item_is_a_window(canteen, menu):
    canteen.config["menu"] = menu
    canteen.announce_change()
    await asyncio.sleep(0.1)
    assert canteen.config["menu"] == menu
