"""One arm of a check serves another version, or the generated sync twin."""

import asyncio
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor


class CraneTest(unittest.IsolatedAsyncioTestCase):
    if sys.version_info < (3, 8):

        async def setUp(self):
            await self.crane.start()


async def test_async_function_in_the_arm_for_the_sync_twin_is_left_alone(crane):
    async def lift(load):
        await crane.lift(load)

    if crane.is_async:
        await asyncio.gather(lift(1), lift(2))
    else:
        ThreadPoolExecutor().map(lift, [1, 2])
