"""A batch sends its requests when its block ends."""

from ledger import Client, Handler


async def test_request_outside_a_batch_must_be_awaited():
    Client().add("tea")  # expect: unawaited-call


async def test_request_inside_a_batch_is_left_alone():
    async with Client().batch() as batch:
        batch.add("tea")


async def test_a_subclass_defines_it(handler: Handler):
    await handler.check_in()
    handler.skip_maker(7)
