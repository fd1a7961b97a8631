"""A module constant rules out the branch that blocks."""
import time

MODE = "async"


async def test_mill_stops(mill):
    mill.stop()
    if MODE == "sync":
        time.sleep(1)
    else:
        await mill.wait()
    assert mill.stopped
