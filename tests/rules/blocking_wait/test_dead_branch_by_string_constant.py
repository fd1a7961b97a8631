"""A module constant rules out the branch that blocks."""
import time

MODE = "async"


async def test_sleep_ruled_out_by_a_string_constant_is_left_alone(mill):
    mill.stop()
    if MODE == "sync":
        time.sleep(1)
    else:
        await mill.wait()
    assert mill.stopped
