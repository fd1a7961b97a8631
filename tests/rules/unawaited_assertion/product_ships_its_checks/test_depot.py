"""A product's `testing` module is written for tests, so what it asserts is a check."""

from depot.testing import all_sent


async def test_check_from_the_products_testing_module_is_dropped(depot):
    all_sent(depot)  # expect: unawaited-assertion
