import asyncio
import threading

import anyio
import pytest
import trio


@pytest.fixture
def running(press):
    ready = threading.Event()
    press.start(ready.set)
    ready.wait(5)
    return press


def test_a_pause_under_a_name(press):
    never = threading.Event()
    press.start()
    never.wait(0.1)


def test_a_gate_before_the_next_step(press):
    ready = threading.Event()
    press.start(ready.set)
    ready.wait(5)
    press.connect()


def test_wait_used_as_a_quiet_window_is_left_alone(press):
    printed = threading.Event()
    press.on_page(printed.set)
    printed.wait(0.1)
    assert press.pages == []


def test_no_errors_is_also_true_after_a_timeout(press):
    done, errors = threading.Event(), []
    press.start(done.set, errors.append)
    done.wait(5)  # expect: ignored-wait-result
    press.close()
    assert not errors


async def test_gather_drops_the_failures_of_tasks_that_assert(press):
    async def proof(page):
        assert await press.read(page)

    tasks = []
    for page in range(3):
        task = asyncio.create_task(proof(page))
        tasks.append(task)
    await press.run()
    await asyncio.gather(*tasks, return_exceptions=True)  # expect: ignored-wait-result
    assert press.count == 3


async def test_the_work_leaves_a_trace(press):
    proved = []

    async def proof(page):
        assert await press.read(page)
        proved.append(page)

    await asyncio.gather(proof(1), proof(2), return_exceptions=True)
    assert proved == [1, 2]


async def test_what_failures_leave_behind(press):
    await asyncio.gather(press.jam(), press.jam(), return_exceptions=True)
    assert not press.locked


async def test_wait_in_a_helper_is_left_alone_if_the_caller_checks(press):
    async def both():
        await asyncio.wait([asyncio.create_task(press.run())])

    await both()
    assert press.count == 1


async def test_scopes_that_are_meant_to_expire(press):
    with trio.move_on_after(1):
        assert await press.run()
        await trio.sleep_forever()


async def test_move_on_after_that_cuts_a_longer_sleep_is_left_alone(press):
    with anyio.move_on_after(1):
        assert await press.run()
        await anyio.sleep(10)


async def test_a_stream_is_read_for_a_while(press):
    with anyio.move_on_after(1):
        async for page in press.pages():
            assert page.number > 0


async def test_move_on_after_that_ends_an_endless_loop_is_left_alone(press):
    with anyio.move_on_after(1):
        while True:
            assert await press.next_page()


async def test_move_on_after_around_a_denial_is_left_alone(press):
    with anyio.move_on_after(1):
        assert not await press.next_page()


async def check_page(press):
    assert await press.next_page()


async def test_a_checking_helper_is_skipped(press):
    with anyio.move_on_at(anyio.current_time() + 5):  # expect: ignored-wait-result
        await check_page(press)


async def test_the_products_own_tasks_are_drained(press):
    await asyncio.gather(*[task for task in press.tasks], return_exceptions=True)


async def test_the_outcome_is_asserted_after_the_scope(press):
    with anyio.move_on_after(1):
        assert await press.run()
    assert press.count == 1


def test_a_wait_that_only_looks(press):
    done = threading.Event()
    press.start(done.set)
    done.wait(0)
