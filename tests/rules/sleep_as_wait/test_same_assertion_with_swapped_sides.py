import asyncio
import unittest


class T(unittest.IsolatedAsyncioTestCase):
    async def test_same_assertion_with_swapped_sides(self):
        await self.poller.stop()
        self.assertEqual(self.poller.count, 3)
        await asyncio.sleep(0.2)
        self.assertEqual(3, self.poller.count)
