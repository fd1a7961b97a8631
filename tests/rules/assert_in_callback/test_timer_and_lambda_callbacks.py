import asyncio

from reactivex import operators as ops
from tornado import ioloop


async def test_call_later_asserts(ferry):
    def check():
        assert ferry.docked  # expect: assert-in-callback
    asyncio.get_running_loop().call_later(0.1, check)
    await ferry.sail()


def test_positional_lambda_assertion(ferry):
    ferry.positions.pipe(ops.take(1)).subscribe(lambda at: ferry.case.assertEqual(at, 1))  # expect: assert-in-callback


def test_tornado_timer_asserts(ferry):
    runner = ioloop.IOLoop.current()

    def check():
        assert ferry.docked  # expect: assert-in-callback

    runner.call_later(0.1, check)
    runner.start()
