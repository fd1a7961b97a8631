import pytest

from reactlint import testing
from reactlint.testing import consistently, should, until
from reactlint.testing import eventually as soon


def boils(kettle):
    for attempt in soon():
        with attempt:
            assert kettle.boiling


async def test_sync_forms_of_the_wait_helpers_block(kettle):
    for attempt in consistently(0.1):  # expect: blocking-wait
        with attempt:
            assert kettle.full
    for attempt in testing.eventually():  # expect: blocking-wait
        with attempt:
            assert kettle.warm
    until(lambda: kettle.hot).wait()  # expect: blocking-wait
    whistle = should(kettle.sounds).emit()
    assert whistle.wait()  # expect: blocking-wait
    with should(kettle.sounds).be("click"):  # expect: blocking-wait
        kettle.lift()
    boils(kettle)  # expect: blocking-wait


async def test_async_forms_of_the_wait_helpers_do_not_block(kettle):
    async for attempt in soon():
        with attempt:
            assert kettle.warm
    await until(lambda: kettle.hot)
    async with should(kettle.sounds).be("click"):
        kettle.lift()


async def test_the_refusal_is_expected(kettle):
    with pytest.raises(RuntimeError):
        until(lambda: kettle.hot, hold=1).wait()


def test_sync_forms_in_a_sync_test_are_left_alone(kettle):
    boils(kettle)
    until(lambda: kettle.hot).wait()
