"""A helper's check is a claim too: it may deny, repeat an earlier one, or wait by itself."""

import time

from playwright.sync_api import expect


def should_show(screen, text):
    assert text in screen.text


def should_not_show(screen, text):
    assert text not in screen.text


def test_total_appears(screen):
    screen.click("add")
    time.sleep(0.5)  # expect: sleep-as-wait
    should_show(screen, "3")


def test_total_stays_away(screen):
    screen.click("cancel")
    time.sleep(0.5)
    should_not_show(screen, "3")


def test_total_stays(screen):
    should_show(screen, "3")
    screen.click("outside")
    time.sleep(0.5)
    should_show(screen, "3")


def test_browser_waits_by_itself(page, till):
    page.start()
    time.sleep(0.5)  # expect: sleep-as-wait
    expect(page.locator("#total")).to_have_text("3")


def test_no_job_ends_early(till, jobs):
    till.start()
    time.sleep(0.5)
    assert all(not job.done() for job in jobs)


def test_total_is_read_under_its_lock(till):
    till.add(3)
    time.sleep(0.5)  # expect: sleep-as-wait
    with till.lock:
        assert till.total == 3
