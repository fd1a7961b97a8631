import asyncio

from playwright.async_api import expect
from reactivex.subject import Subject

from reactlint.testing import should


async def assert_drained(queue):
    assert queue.empty()


async def test_dropped_unfinished_and_forgotten_assertions_are_reported(page):
    ticks = Subject()
    should(ticks).complete()  # expect: unawaited-assertion
    should(ticks).within(3)  # expect: unawaited-assertion
    forgotten = should(ticks).be(1)  # expect: unawaited-assertion
    assert_drained(asyncio.Queue())  # expect: unawaited-assertion
    expect(page.get_by_role("alert")).to_be_visible()  # expect: unawaited-assertion
    ticks.on_next(1)


async def test_chains_that_are_awaited_later():
    ticks = Subject()
    checks = [should(ticks).be(1), should(ticks).complete()]
    ticks.on_next(1)
    ticks.on_completed()
    await asyncio.gather(*checks)


def test_stored_chain_that_is_waited_for_is_left_alone():
    ticks = Subject()
    arrived = should(ticks).be(1)
    ticks.on_next(1)
    arrived.wait()


def test_plain_fluent_assertion_is_not_a_stream(word):
    word.should.be.equal("tick")
