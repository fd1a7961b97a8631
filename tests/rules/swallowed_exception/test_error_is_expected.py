"""The error is what the test is after, or it stays on record."""

import asyncio
import unittest

import pytest


async def test_timeout_is_expected_when_its_default_is_asserted(press):
    try:
        page = await asyncio.wait_for(press.next_page(), 1)
    except TimeoutError:
        page = None
    assert page is None


def test_error_of_the_product(press):
    try:
        press.divide()
    except ZeroDivisionError as error:  # expect: swallowed-exception
        assert "zero" in str(error)


def test_handler_that_calls_xfail_is_left_alone(press):
    try:
        assert press.margin() == 2
    except AssertionError:
        pytest.xfail("the driver rounds it")


class PressTest(unittest.IsolatedAsyncioTestCase):
    async def test_timeout_is_expected_when_else_must_fail(self):
        try:
            page = await asyncio.wait_for(self.press.next_page(), 1)
        except TimeoutError:
            pass
        else:
            self.assertEqual("a page came", None, page)


def test_gives_up_in_the_end(press):
    try:
        while True:
            press.retry()
    except OverflowError:
        assert press.tries == 10


def test_failure_is_reported_first(press):
    try:
        assert press.margin() == 2
    except AssertionError:
        try:
            press.dump()
        except Exception:
            pass
        raise


async def test_nothing_is_delivered_in_time(press):
    page = None
    try:
        page = await press.next_page(timeout=2)
    except Exception:
        pass
    assert page is None
