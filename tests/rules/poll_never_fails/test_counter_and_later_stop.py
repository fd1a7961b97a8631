
import anyio


async def test_poll_that_runs_out_of_counted_tries_is_reported(ferry):
    tries = 0
    while not ferry.docked and tries < 10:  # expect: poll-never-fails
        tries += 1
        await anyio.sleep(0.01)


async def test_poll_then_unrelated_step(ferry):
    for _ in range(10):  # expect: poll-never-fails
        await anyio.sleep(0.01)
        if await ferry.position() == 3:
            break
    await ferry.close()
