import unittest

import pytest
from vendor import AsyncCase


class Plain(unittest.TestCase):
    async def asyncTearDown(self):  # expect: test-never-runs
        pass

    @pytest.mark.asyncio
    async def test_marked(self):  # expect: test-never-runs
        assert 1

    async def helper(self):
        pass


class Derived(Plain):
    async def test_inherited(self):  # expect: test-never-runs
        assert 1


class Isolated(unittest.IsolatedAsyncioTestCase):
    async def tearDown(self):  # expect: test-never-runs
        pass


@pytest.mark.anyio
class WithAnyio(unittest.TestCase):
    async def test_runs(self):
        assert 1


class Unknown(AsyncCase):
    async def test_runs(self):
        assert 1
