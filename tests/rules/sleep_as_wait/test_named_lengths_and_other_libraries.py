import asyncio

import gevent
import reactivex
from tornado import gen

SETTLE = 0.1 * 2


NO_TIME = 0


async def test_named_length_is_reported_unless_it_is_zero(mill):
    mill.start()
    await asyncio.sleep(NO_TIME)
    assert mill.turning
    mill.load()
    await asyncio.sleep(SETTLE)  # expect: sleep-as-wait
    assert mill.flour == 3


def test_gevent_sleep_is_reported(mill):
    mill.start()
    gevent.sleep(0.1)  # expect: sleep-as-wait
    assert mill.turning


async def test_tornado_sleep_and_awaited_rx_timer_are_reported(mill):
    mill.start()
    await gen.sleep(0.1)  # expect: sleep-as-wait
    assert mill.turning
    mill.load()
    await reactivex.timer(0.1)  # expect: sleep-as-wait
    assert mill.flour
