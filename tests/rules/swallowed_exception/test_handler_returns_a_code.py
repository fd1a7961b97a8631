"""A handler that gives its caller a word for what happened has put the failure on record."""


async def outcome_of(kiln):
    try:
        return await kiln.fire()
    except TimeoutError:
        return "too slow"


async def test_cold_kiln_is_too_slow(kiln):
    assert await outcome_of(kiln) == "too slow"
