"""A flag that records an event cannot be waited back to false."""

import asyncio


async def test_sleep_before_asserting_not_closed_is_a_window(lines):
    lines.open("north")
    await asyncio.sleep(0.1)
    assert not lines["north"].closed


async def test_sleep_for_a_closed_flag_to_rise_is_reported(lines, watcher):
    line = lines.open("north")
    del line
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    assert watcher.closed


async def test_sleep_before_asserting_a_count_of_zero_is_a_window(bot, assert_request_count):
    bot.hear("its own message")
    await asyncio.sleep(0.1)
    assert_request_count("/post", 0)
