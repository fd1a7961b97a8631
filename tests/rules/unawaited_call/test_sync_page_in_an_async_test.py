"""The imports say which of Playwright's two plugins gives the page."""

from playwright.sync_api import Page


async def test_page_annotated_as_sync_is_left_alone(page: Page):
    page.locator("#name").fill("Ada")
    assert page.title() == "Welcome"


async def test_unannotated_page_follows_the_sync_import(page):
    page.get_by_role("button").click()
    assert "Goodbye" in page.content()
