"""A subclass may bring a base that awaits the hook."""

import unittest

from harbour.testing import AsyncCase


class WithCrane(unittest.TestCase):
    async def asyncSetUp(self):
        await self.crane.start()


class TestLifting(WithCrane, AsyncCase):
    def test_is_ready(self):
        assert self.crane.ready
