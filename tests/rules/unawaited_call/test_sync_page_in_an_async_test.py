"""The imports say which of Playwright's two plugins gives the page."""

from playwright.sync_api import Page


async def test_signs_in(page: Page):
    page.locator("#name").fill("Ada")
    assert page.title() == "Welcome"


async def test_signs_out(page):
    page.get_by_role("button").click()
    assert "Goodbye" in page.content()
