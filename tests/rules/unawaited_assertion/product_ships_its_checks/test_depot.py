"""A product's `testing` module is written for tests, so what it asserts is a check."""

from depot.testing import all_sent


async def test_parcels_go(depot):
    all_sent(depot)  # expect: unawaited-assertion
