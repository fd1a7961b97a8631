"""Whether the test can still fail depends on the paths after the handler, however they are spelt."""

import asyncio
import contextlib
import logging
import time

import pytest


def test_unrelated_raise_after_the_handler(till):
    try:
        assert till.total() == 3
    except AssertionError:  # expect: swallowed-exception
        pass
    if till.jammed:
        raise RuntimeError("jammed")


def test_raise_in_a_loop_that_may_not_run(till):
    with contextlib.suppress(AssertionError):  # expect: swallowed-exception
        assert till.total() == 3
    for error in till.errors:
        raise error


def test_success_returns_and_the_rest_fails(till):
    try:
        assert till.total() == 3
        return
    except AssertionError:
        logging.exception("wrong total")
    pytest.fail("no total")


def test_result_is_replaced_by_a_loop(till):
    try:
        amount = till.fetch_total()
    except Exception:  # expect: swallowed-exception
        amount = None
    for amount in till.refunds:
        assert not amount


def test_result_is_replaced_on_one_branch(till):
    try:
        amount = till.fetch_total()
    except Exception:
        amount = None
    if till.is_taxed:
        amount = till.fetch_tax()
    assert amount


def test_retry_is_followed_by_the_same_check(till):
    deadline = time.monotonic() + 5
    while time.monotonic() < deadline:
        try:
            assert not till.queue
            break
        except AssertionError:
            time.sleep(0.1)
    assert not till.queue


def test_retry_with_a_deadline_gives_up_silently(till):
    deadline = time.monotonic() + 5
    while time.monotonic() < deadline:
        try:
            assert till.is_open
            break
        except AssertionError:  # expect: swallowed-exception
            time.sleep(0.1)


async def read_or_none(till):
    try:
        return await asyncio.wait_for(till.read(), 5)
    except TimeoutError:
        return None


async def read_again(till):
    return await read_or_none(till)


async def test_default_is_checked_two_callers_up(till):
    receipt = await read_again(till)
    assert receipt.total == 3


async def test_cleanup_does_not_check_the_result(till):
    drawer = None
    try:
        drawer = await till.open()
        assert drawer.is_open
    except Exception:  # expect: swallowed-exception
        pass
    finally:
        await till.put_back(drawer)


async def test_timeout_is_the_way_past_a_tripwire(till):
    try:
        with contextlib.suppress(KeyError):
            await asyncio.wait_for(till.read(), 5)
            pytest.fail("something came")
    except TimeoutError:
        pass


def test_reference_cannot_do_it_either(till, convert):
    try:
        expected = convert(3)
    except Exception:
        return
    till.ring_up(3)
    assert till.total() == expected


def test_later_checks_are_about_something_else(till):
    try:
        till.ring_up(-1)
    except ValueError as error:  # expect: swallowed-exception
        assert "negative" in str(error)
    assert till.is_open


def test_handler_checks_the_product(till, printer):
    for amount in (-1, -2):
        try:
            till.ring_up(amount)
        except ValueError:  # expect: swallowed-exception
            assert not printer.receipts


async def test_a_timeout_only_ends_one_attempt(till):
    while till.has_receipts:
        try:
            await till.next_receipt()
        except TimeoutError:
            continue


def test_a_raised_assertion_error_is_caught(till):
    try:
        till.refund(-1)
        raise AssertionError("accepted")
    except Exception:  # expect: swallowed-exception
        pass
    assert till.is_open
