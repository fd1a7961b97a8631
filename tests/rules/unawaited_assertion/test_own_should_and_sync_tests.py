import pytest

from reactlint.testing import eventually


class SyncChecks:
    def emit(self): ...


class AsyncChecks:
    async def emit(self): ...


class Gauge:
    def should(self):
        return SyncChecks()


class Feed:
    def should(self):
        return AsyncChecks()


async def test_own_chain_is_sync():
    Gauge().should()


async def test_own_chain_is_async():
    Feed().should()  # expect: unawaited-assertion


def test_wait_helper_refuses_its_argument():
    with pytest.raises(ValueError):
        eventually(timeout=-1)


async def assert_is_lit(lamp):
    assert await lamp.is_lit()


def test_async_helper_in_a_sync_test(lamp):
    assert_is_lit(lamp)  # expect: unawaited-assertion
