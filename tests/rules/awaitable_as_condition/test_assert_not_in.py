import unittest


async def state(): ...
class T(unittest.IsolatedAsyncioTestCase):
    async def test_coroutine_given_to_assert_not_in_is_reported(self):
        self.assertNotIn(state(), ["jammed"])  # expect: awaitable-as-condition
