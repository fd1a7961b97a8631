"""A batch sends its requests when its block ends."""

from ledger import Client, Handler


async def test_alone():
    Client().add("tea")  # expect: unawaited-call


async def test_in_a_batch():
    async with Client().batch() as batch:
        batch.add("tea")


async def test_a_subclass_defines_it(handler: Handler):
    await handler.check_in()
    handler.skip_maker(7)
