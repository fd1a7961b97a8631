import asyncio

import pytest


async def test_error_recorded_and_asserted_later_is_left_alone(press):
    jammed = False
    try:
        await press.jam()
    except Exception:
        jammed = True
    assert jammed


async def test_timeout_is_expected_when_success_calls_fail(press):
    try:
        await asyncio.wait_for(press.next_page(), 0.1)
        pytest.fail("a page came")
    except TimeoutError:
        pass


async def test_timeout_may_end_a_draining_loop(press):
    pages = []
    try:
        while True:
            pages.append(await asyncio.wait_for(press.next_page(), 0.1))
    except TimeoutError:
        pass
    assert pages


async def test_narrow_and_reraising_handlers_are_left_alone(press):
    try:
        assert await press.run()
    except KeyError:
        pass
    try:
        assert await press.run()
    except Exception:
        press.dump()
        raise


async def test_best_effort_reset_is_left_alone(press):
    try:
        await press.delete_job("old")
    except Exception:
        pass
    assert await press.run()


def test_failed_optional_import_may_skip():
    try:
        pass
    except Exception:
        pytest.skip("no uvloop")


async def test_retry_loop_that_fails_in_its_else_is_left_alone(press):
    for _ in range(5):
        try:
            assert press.ready
            break
        except AssertionError:
            await asyncio.sleep(0.1)
    else:
        pytest.fail("never ready")
