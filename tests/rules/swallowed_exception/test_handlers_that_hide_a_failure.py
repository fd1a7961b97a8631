import asyncio
import contextlib
import unittest

import pytest


async def test_except_star_hides_a_failed_assertion(press):
    try:
        assert await press.run()
    except* AssertionError:  # expect: swallowed-exception
        pass


async def test_skips_on_any_failure(press):
    try:
        pages = await press.run()
    except Exception:  # expect: swallowed-exception
        pytest.skip("broken")
    assert pages


async def test_bare_except_catches_fail(press):
    try:
        await press.jam()
        pytest.fail("no jam")
    except:  # expect: swallowed-exception
        pass


def test_return_in_finally_hides_a_failed_assertion(press):
    try:
        assert press.ready
    finally:
        return  # expect: swallowed-exception


async def test_broad_around_the_step(press):
    try:
        await press.run()
    except Exception as error:  # expect: swallowed-exception
        print(error)


async def test_timeout_around_a_read(press):
    with contextlib.suppress(TimeoutError):  # expect: swallowed-exception
        page = await asyncio.wait_for(press.next_page(), 1)
        assert page.number == 1


async def test_retry_loop_that_never_fails_is_reported(press):
    for _ in range(5):
        try:
            assert press.ready
            break
        except AssertionError:  # expect: swallowed-exception
            await asyncio.sleep(0.1)


class PressTest(unittest.TestCase):
    def test_own_fail_is_caught(self):
        try:
            jam()
            self.fail("no jam")
        except Exception:  # expect: swallowed-exception
            pass

    def test_handler_asserts_and_else_fails(self):
        try:
            jam()
        except OSError as error:
            self.assertEqual(error.errno, 5)
        else:
            self.fail("no jam")
