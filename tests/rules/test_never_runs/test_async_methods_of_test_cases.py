import unittest

import pytest
from vendor import AsyncCase


class Plain(unittest.TestCase):
    async def asyncTearDown(self):  # expect: test-never-runs
        pass

    @pytest.mark.asyncio
    async def test_asyncio_mark_does_not_run_a_plain_test_case(self):  # expect: test-never-runs
        assert 1

    async def helper(self):
        pass


class Derived(Plain):
    async def test_subclass_of_a_plain_test_case_never_runs_it(self):  # expect: test-never-runs
        assert 1


class Isolated(unittest.IsolatedAsyncioTestCase):
    async def tearDown(self):  # expect: test-never-runs
        pass


@pytest.mark.anyio
class WithAnyio(unittest.TestCase):
    async def test_anyio_mark_on_the_class_runs_it(self):
        assert 1


class Unknown(AsyncCase):
    async def test_unknown_base_class_may_run_it(self):
        assert 1
