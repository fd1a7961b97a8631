"""A subclass may bring a base that awaits the hook."""

import unittest

from harbour.testing import AsyncCase


class WithCrane(unittest.TestCase):
    async def asyncSetUp(self):
        await self.crane.start()


class TestLifting(WithCrane, AsyncCase):
    def test_unknown_base_may_await_the_mixins_hook(self):
        assert self.crane.ready
