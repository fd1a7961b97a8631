import unittest


async def state(): ...
class T(unittest.IsolatedAsyncioTestCase):
    async def test_assert_not_in(self):
        self.assertNotIn(state(), ["jammed"])  # expect: awaitable-as-condition
