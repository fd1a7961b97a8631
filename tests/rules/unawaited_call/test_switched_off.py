"""A test that has been renamed so that it never runs loses nothing."""

import asyncio

import pytest


@pytest.mark.asyncio
async def broken_test_drains():
    asyncio.Queue().join()


class TestSluice:
    def xtest_opens(self):
        async def go():
            asyncio.Queue().join()

        asyncio.run(go())

    async def _test_either_way(self):
        asyncio.Queue().join()  # expect: unawaited-call

    async def run_test_steps(self):
        asyncio.Queue().join()  # expect: unawaited-call

    async def test_helper_with_test_in_its_name_is_still_checked(self):
        await self.run_test_steps()


async def make_test_queue():
    queue = asyncio.Queue()
    queue.put(1)  # expect: unawaited-call
    return queue


class TestWeir:
    def test_real_test_stands_beside_a_switched_off_one(self):
        assert self

    async def x_overflows(self):
        asyncio.Queue().join()
        assert self

    async def open_gates(self):
        asyncio.Queue().join()  # expect: unawaited-call


async def test_skipped_by_a_call(weir):
    """An error is still one when the test comes back."""
    pytest.skip("the river is dry")
    asyncio.Queue().join()  # expect: unawaited-call
    weir.open()
    await asyncio.sleep(1)
    assert weir.flow == 3
