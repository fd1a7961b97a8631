import asyncio
import concurrent.futures
import contextlib
import threading
import unittest

import anyio
import pytest


async def test_except_star(press):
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


def test_return_in_finally(press):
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
    page = None
    with contextlib.suppress(TimeoutError):  # expect: swallowed-exception
        page = await asyncio.wait_for(press.next_page(), 1)
    assert page is None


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
        import uvloop
    except Exception:
        pytest.skip("no uvloop")


def press_is_reachable(press):
    try:
        press.connect()
        return True
    except Exception:
        return False


async def test_retries_then_fails(press):
    for _ in range(5):
        try:
            assert press.ready
            break
        except AssertionError:
            await asyncio.sleep(0.1)
    else:
        pytest.fail("never ready")


async def test_retries_in_silence(press):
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


async def test_wait_is_dropped(press):
    tasks = [asyncio.create_task(press.run()) for _ in range(2)]
    await asyncio.wait(tasks, timeout=1)  # expect: ignored-wait-result


async def test_wait_then_results(press):
    tasks = [asyncio.create_task(press.run()) for _ in range(2)]
    await asyncio.wait(tasks)
    for task in tasks:
        task.result()


async def test_results_are_only_counted(press):
    results = await asyncio.gather(press.run(), press.run(), return_exceptions=True)  # expect: ignored-wait-result
    assert len(results) == 2


async def test_cancelled_tasks_are_joined(press):
    task = asyncio.create_task(press.run())
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)


def test_futures_wait(press):
    with concurrent.futures.ThreadPoolExecutor() as pool:
        concurrent.futures.wait([pool.submit(press.run)])  # expect: ignored-wait-result


def test_event_is_checked_afterwards(press):
    done = threading.Event()
    press.start(done.set)
    done.wait(1)
    assert done.is_set()


async def test_expiry_is_checked(press):
    with anyio.move_on_after(1) as scope:
        assert await press.run()
    assert not scope.cancelled_caught


async def test_raises_is_too_broad(press):
    with pytest.raises(Exception):  # expect: misplaced-raises
        await asyncio.wait_for(press.jam(), 1)
    with pytest.raises(Exception):  # expect: misplaced-raises
        assert await press.jam()
    with pytest.raises(Exception, match="jam"):
        await asyncio.wait_for(press.jam(), 1)
    with pytest.raises(AssertionError):
        press.load()
        assert press.ready
    with pytest.raises(OSError):
        assert press.ready
        await press.jam()
    with pytest.raises(OSError):
        press.load()
        assert await press.jam()
