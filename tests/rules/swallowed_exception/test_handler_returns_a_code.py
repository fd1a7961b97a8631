"""A handler that gives its caller a word for what happened has put the failure on record."""


async def outcome_of(kiln):
    try:
        return await kiln.fire()
    except TimeoutError:
        return "too slow"


async def test_handler_whose_returned_code_is_asserted_is_left_alone(kiln):
    assert await outcome_of(kiln) == "too slow"
