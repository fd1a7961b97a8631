"""A flag that records an event cannot be waited back to false."""

import asyncio


async def test_line_stays_open(lines):
    lines.open("north")
    await asyncio.sleep(0.1)
    assert not lines["north"].closed


async def test_line_closes_once_it_is_dropped(lines, watcher):
    line = lines.open("north")
    del line
    await asyncio.sleep(0.1)  # expect: sleep-as-wait
    assert watcher.closed


async def test_nothing_is_posted(bot, assert_request_count):
    bot.hear("its own message")
    await asyncio.sleep(0.1)
    assert_request_count("/post", 0)
