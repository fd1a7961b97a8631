"""A helper's check is a claim too: it may deny, repeat an earlier one, or wait by itself."""

import time

from playwright.sync_api import expect


def should_show(screen, text):
    assert text in screen.text


def should_not_show(screen, text):
    assert text not in screen.text


def test_sleep_before_a_helpers_new_claim_is_reported(screen):
    screen.click("add")
    time.sleep(0.5)  # expect: sleep-as-wait
    should_show(screen, "3")


def test_sleep_before_a_helpers_denial_is_a_window(screen):
    screen.click("cancel")
    time.sleep(0.5)
    should_not_show(screen, "3")


def test_sleep_before_a_helpers_repeated_claim_is_a_window(screen):
    should_show(screen, "3")
    screen.click("outside")
    time.sleep(0.5)
    should_show(screen, "3")


def test_browser_waits_by_itself(page, till):
    page.start()
    time.sleep(0.5)  # expect: sleep-as-wait
    expect(page.locator("#total")).to_have_text("3")


def test_sleep_before_asserting_that_no_job_is_done_is_a_window(till, jobs):
    till.start()
    time.sleep(0.5)
    assert all(not job.done() for job in jobs)


def test_sleep_before_a_check_under_a_lock_is_reported(till):
    till.add(3)
    time.sleep(0.5)  # expect: sleep-as-wait
    with till.lock:
        assert till.total == 3
