"""pytest runs a test whatever the script's own runner does; a lookalike of pytest is unknown."""

from pytest_browser import in_browser


async def test_dropped_call_from_the_main_block_is_left_alone(kiln):
    assert not await kiln.is_hot()


def test_function_under_a_lookalike_pytest_decorator_is_left_alone(page):
    @in_browser
    async def inspect(page):
        assert await page.title()

    inspect(page)


async def test_dropped_call_from_another_test_is_reported(kiln):
    test_dropped_call_from_the_main_block_is_left_alone(kiln)  # expect: unawaited-assertion


if __name__ == "__main__":
    test_dropped_call_from_the_main_block_is_left_alone(None)
