import unittest


class Plain(unittest.TestCase):
    async def test_async_method_of_a_plain_test_case_never_runs(self):  # expect: test-never-runs
        self.assertEqual(1, 2)


def test_scenario_is_never_started():
    async def scenario():  # expect: test-never-runs
        assert False
