import unittest


async def state(): ...
class T(unittest.IsolatedAsyncioTestCase):
    async def test_a(self):
        self.assertNotIn(state(), ["jammed"])  # expect: awaitable-as-condition
