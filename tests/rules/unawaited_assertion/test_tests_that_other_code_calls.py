"""pytest runs a test whatever the script's own runner does; a lookalike of pytest is unknown."""

from pytest_browser import in_browser


async def test_kiln_is_cold(kiln):
    assert not await kiln.is_hot()


def test_kiln_in_a_browser(page):
    @in_browser
    async def inspect(page):
        assert await page.title()

    inspect(page)


async def test_kiln_is_cold_again(kiln):
    test_kiln_is_cold(kiln)  # expect: unawaited-assertion


if __name__ == "__main__":
    test_kiln_is_cold(None)
