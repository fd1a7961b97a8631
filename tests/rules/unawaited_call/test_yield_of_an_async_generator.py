"""An async generator hands a value on; it does not await it."""

from schemas import TICKS


async def test_replays(rows, replay):
    TICKS.validate(rows[0])

    async def ticks():
        for row in rows:
            yield TICKS.validate(row)

    assert await replay(ticks())
