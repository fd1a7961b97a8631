"""An async generator hands a value on; it does not await it."""

from schemas import TICKS


async def test_yielded_call_is_no_evidence_of_an_awaitable(rows, replay):
    TICKS.validate(rows[0])

    async def ticks():
        for row in rows:
            yield TICKS.validate(row)

    assert await replay(ticks())
