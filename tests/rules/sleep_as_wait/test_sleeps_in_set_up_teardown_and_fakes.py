import asyncio
import subprocess
import time
import unittest

import pytest


@pytest.fixture
def server():
    process = subprocess.Popen(["serve"])
    time.sleep(1)  # expect: sleep-as-wait
    yield process
    process.terminate()
    time.sleep(1)


class SlowMill:
    async def grind(self):
        self.started = True
        await asyncio.sleep(0.1)
        return 3


async def test_sleep_that_simulates_work_in_a_fake_is_left_alone():
    assert await SlowMill().grind() == 3


def test_sleep_in_a_scenario_under_asyncio_run_is_reported(mill):
    async def scenario():
        mill.start()
        await asyncio.sleep(0.1)  # expect: sleep-as-wait
        assert mill.turning
    asyncio.run(scenario())


class MillTest(unittest.TestCase):
    def setUp(self):
        self.mill = start_mill()
        time.sleep(0.5)  # expect: sleep-as-wait

    def tearDown(self):
        self.mill.stop()
        time.sleep(0.5)

    def test_sleep_in_a_unittest_method_is_reported(self):
        self.mill.load()
        time.sleep(0.5)  # expect: sleep-as-wait
        self.assertEqual(self.mill.flour, 3)


def test_sleep_in_a_registered_finalizer(request, pump):
    def drain():
        pump.open_valve()
        time.sleep(0.5)
        assert pump.level == 1

    request.addfinalizer(drain)


async def test_sleep_in_a_job_for_a_thread(pump):
    def prime():
        pump.open_valve()
        time.sleep(0.5)
        pump.start()

    await asyncio.to_thread(prime)
