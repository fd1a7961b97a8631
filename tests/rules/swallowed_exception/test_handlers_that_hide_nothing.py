import asyncio

import pytest


async def test_recorded_for_later(press):
    jammed = False
    try:
        await press.jam()
    except Exception:
        jammed = True
    assert jammed


async def test_nothing_arrives(press):
    try:
        await asyncio.wait_for(press.next_page(), 0.1)
        pytest.fail("a page came")
    except TimeoutError:
        pass


async def test_drain(press):
    pages = []
    try:
        while True:
            pages.append(await asyncio.wait_for(press.next_page(), 0.1))
    except TimeoutError:
        pass
    assert pages


async def test_narrow_and_reraised(press):
    try:
        assert await press.run()
    except KeyError:
        pass
    try:
        assert await press.run()
    except Exception:
        press.dump()
        raise


async def test_best_effort_reset(press):
    try:
        await press.delete_job("old")
    except Exception:
        pass
    assert await press.run()


def test_optional_import():
    try:
        pass
    except Exception:
        pytest.skip("no uvloop")


async def test_retries_then_fails(press):
    for _ in range(5):
        try:
            assert press.ready
            break
        except AssertionError:
            await asyncio.sleep(0.1)
    else:
        pytest.fail("never ready")
