"""Only `sleep(0)` is no wait. A claim that a job is still pending makes a quiet window."""

import asyncio
import time


async def test_one_turn_of_the_loop(mill):
    mill.start()
    await asyncio.sleep(0.001)  # expect: sleep-as-wait
    assert mill.turning


def test_a_thread_is_not_the_loop(mill):
    mill.start()
    time.sleep(0.001)  # expect: sleep-as-wait
    assert mill.turning


def test_sleep_before_asserting_a_pending_state_is_a_window(bakery):
    order = bakery.order("rye", days=3)
    time.sleep(1)
    assert order.status == "PENDING"


def test_sleep_for_a_later_state_is_reported(bakery):
    order = bakery.order("rye")
    time.sleep(1)  # expect: sleep-as-wait
    assert order.status == "BAKING"


def test_a_window_and_then_the_next_stage(bakery):
    bakery.order("nothing")
    time.sleep(1)
    assert bakery.loaves == []
    oven = bakery.oven(2)
    oven.light()
    assert oven.is_lit


def test_another_order_under_the_same_name(bakery):
    order = bakery.order("rye")
    assert order.finish().is_ready
    assert order.is_baked
    order = bakery.order("rye", days=3)
    time.sleep(1)
    assert not order.is_baked
