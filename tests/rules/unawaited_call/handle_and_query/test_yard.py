"""Awaiting a handle only joins its work; awaiting a query is what runs it."""

from yard import Yard


async def test_yard():
    yard = Yard()
    yard.saw()
    yard.clear()  # expect: unawaited-call
    yard.store(True)  # expect: unawaited-call
