"""Awaiting a handle only joins its work; awaiting a query is what runs it."""

from yard import Yard


async def test_handle_may_be_dropped_but_a_query_may_not():
    yard = Yard()
    yard.saw()
    yard.clear()  # expect: unawaited-call
    yard.store(True)  # expect: unawaited-call
