import asyncio
import threading
import unittest

import pytest
import reactivex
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


def test_async_callbacks():
    async def work():
        pass
    threading.Thread(target=work).start()  # expect: test-never-runs
    reactivex.of(1).subscribe(work)  # expect: test-never-runs


async def test_loop_callback(app):
    async def work():
        pass

    @app.route
    async def handler():
        assert 1
    asyncio.get_running_loop().call_soon(work)  # expect: test-never-runs
