import asyncio

from reactivex import operators as ops
from tornado import ioloop


async def test_assertion_in_a_call_later_callback_is_lost(ferry):
    def check():
        assert ferry.docked  # expect: assert-in-callback
    asyncio.get_running_loop().call_later(0.1, check)
    await ferry.sail()


def test_assertion_in_a_positional_lambda_is_lost(ferry):
    ferry.positions.pipe(ops.take(1)).subscribe(lambda at: ferry.case.assertEqual(at, 1))  # expect: assert-in-callback


def test_assertion_in_a_tornado_timer_is_lost(ferry):
    runner = ioloop.IOLoop.current()

    def check():
        assert ferry.docked  # expect: assert-in-callback

    runner.call_later(0.1, check)
    runner.start()
