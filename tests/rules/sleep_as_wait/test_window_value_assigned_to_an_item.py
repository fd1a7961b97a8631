"""The value is the one that the test put there."""
import asyncio


async def test_same_menu_is_kept(canteen, menu):
    canteen.config["menu"] = menu
    canteen.announce_change()
    await asyncio.sleep(0.1)
    assert canteen.config["menu"] == menu
