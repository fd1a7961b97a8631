"""Every wait of `reactlint.testing` is a check, and does nothing unless it is waited for."""

import reactlint.testing as waits
from reactlint.testing import consistently, eventually, should, until


async def test_dropped_until_is_reported(depot):
    until(lambda: depot.sent)  # expect: unawaited-assertion


def test_until_is_dropped_in_a_sync_test(depot):
    waits.until(lambda: depot.sent)  # expect: unawaited-assertion


async def test_until_that_is_stored_and_never_used_is_reported(depot):
    row = until(lambda: depot.sent)  # expect: unawaited-assertion


async def test_until_is_a_condition(depot):
    assert until(lambda: depot.sent)  # expect: awaitable-as-condition


async def test_chain_is_a_condition(depot):
    assert should(depot.scans).within(1)  # expect: awaitable-as-condition


async def test_dropped_eventually_and_consistently_are_reported(depot):
    eventually(timeout=1)  # expect: unawaited-assertion
    consistently(1)  # expect: unawaited-assertion
    assert depot.sent


async def test_handler_hides_the_failure_of_until(depot):
    try:
        await until(lambda: depot.sent)
    except Exception:  # expect: swallowed-exception
        pass


async def test_each_is_waited_for(depot):
    assert await until(lambda: depot.sent) == ["p1"]
    async with should(depot.scans).emit() as first:
        await depot.dispatch("p1")
    assert await first == "queued"
    async for look in consistently(0.1):
        with look:
            assert depot.lost == []


def test_each_is_waited_for_in_a_sync_test(depot):
    until(lambda: depot.sent).wait()
    assert until(lambda: depot.sent).wait()
    with should(depot.scans).be("sent"):
        depot.dispatch_in_thread("p1")
