import reactivex
from reactivex import operators as ops
from twisted.internet import reactor, task


async def test_defer_later_that_does_nothing_is_a_sleep(kiln):
    kiln.fire()
    await task.deferLater(reactor, 0.5, lambda: None)  # expect: sleep-as-wait
    assert kiln.hot


async def test_defer_later_that_does_work_is_no_sleep(kiln):
    await task.deferLater(reactor, 0.5, kiln.fire)
    assert kiln.hot


async def test_pause_on_a_fake_clock(kiln):
    clock = task.Clock()
    kiln.fire(clock)
    await task.deferLater(clock, 0.5)
    assert kiln.hot


async def test_awaited_rx_timer_is_a_sleep(kiln):
    kiln.fire()
    await reactivex.timer(0.5).pipe(ops.first())  # expect: sleep-as-wait
    assert kiln.hot


def test_timer_that_is_run(kiln):
    kiln.fire()
    reactivex.timer(0.5).run()  # expect: sleep-as-wait
    assert kiln.hot
