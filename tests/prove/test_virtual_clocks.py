import re
import subprocess

import pytest
from proving import PYTHON, prove, remedies, run_pytest, write

LOOPTIME = "-p asyncio -p looptime_plugin"
# Each has a fault that the environment switches on, and that only the whole sleep shows.
PRODUCT = """
    import asyncio, contextlib

    BUG = bool(os.environ.get("BUG"))

    async def pump(sink, period, dies_at=None):
        for number in range(1000):
            await asyncio.sleep(period)
            if number == dies_at:
                raise RuntimeError("the pump died")
            sink(number)

    @contextlib.asynccontextmanager
    async def pumping(*arguments):
        task = asyncio.ensure_future(pump(*arguments))
        yield
        task.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await task

    async def batch(sink, is_full):
        if not is_full:
            await asyncio.sleep(2)
        sink("flushed")

    class Lease:
        def __init__(self):
            self.end = time.monotonic() + 0.04

        def renew(self):
            if time.monotonic() > self.end:
                self.end += 1
"""
SLEEPY = """
    seen = []
    asyncio.get_running_loop().call_soon(seen.append, 1)
    await asyncio.sleep(0.05)  # {}
    assert seen
"""


@pytest.fixture
def working_looptime():
    if subprocess.call([PYTHON, "-Sc", "import sys; sys.exit(sys.version_info < (3, 10))"]):
        pytest.skip("the last looptime for Python 3.9 does not work with its pytest-asyncio")


def write_async(project, source, options=LOOPTIME, mode="auto"):
    settings = f"[pytest]\naddopts = {options}\nasyncio_mode = {mode}\n"
    write(project, {"pytest.ini": settings, "plant.py": PRODUCT, "test_a.py": source})


def sleepy(header, name, indent=""):
    text = header + SLEEPY.format(name)
    return "".join(f"{indent}{line}\n" for line in text.splitlines()) + "\n"


@pytest.mark.usefixtures("working_looptime")
def test_a_cured_test_still_catches_a_late_crash_a_slow_rate_a_fallback_and_an_alarm(project):
    source = """
        import asyncio
        from plant import BUG, batch, pumping

        async def test_crash():
            seen = []
            async with pumping(seen.append, 0.011, 3 if BUG else None):
                await asyncio.sleep(0.3)  # crash
                assert seen

        async def test_rate():
            seen = []
            async with pumping(seen.append, 0.2 if BUG else 0.011):
                await asyncio.sleep(0.3)  # rate
                assert len(seen) >= 2

        async def test_fallback():
            seen = []
            task = asyncio.ensure_future(batch(seen.append, not BUG))
            await asyncio.sleep(0.05)  # fallback
            assert seen == ["flushed"]

        @pytest.fixture
        async def alarms():
            seen = []
            asyncio.get_running_loop().call_later(0.01 if BUG else 60, seen.append, 1)
            return seen

        async def test_fixtures_timer(alarms):
            await asyncio.sleep(0.05)  # alarm
            assert not alarms
    """
    write_async(project, source)
    done, sleeps = prove(project, "--fix")
    assert remedies(sleeps) == dict.fromkeys(
        ["crash", "rate", "fallback", "alarm"], "virtual-clock"
    )
    assert "Cured 4 (4 virtual-clock): 4 tests went from " in done.stderr
    assert "the cures need looptime; add it" in done.stderr
    assert done.returncode == 0
    assert "4 passed" in run_pytest(project)
    assert "4 failed" in run_pytest(project, BUG="1")
    assert project.read("test_a.py").count("looptime(start=time.monotonic)") == 1


@pytest.mark.usefixtures("working_looptime")
def test_each_way_of_running_an_async_test_gets_a_clock_or_a_true_reason(project):
    source = "import asyncio\n\n" + "".join(
        [
            sleepy("@pytest.mark.asyncio\n@pytest.mark.parametrize('n', [1, 2])\nasync def test_a(n):", "strict"),
            sleepy("@pytest.mark.asyncio(loop_scope='module')\nasync def test_b():", "scope"),
            "@pytest.mark.asyncio\nclass TestMarked:\n",
            sleepy("async def test_c(self):", "class", "    "),
            "class Isolated(unittest.IsolatedAsyncioTestCase):\n",
            sleepy("async def test_d(self):", "unittest", "    "),
            "@pytest.fixture\ndef anyio_backend():\n    return 'asyncio'\n\n",
            sleepy("@pytest.mark.anyio\nasync def test_e():", "anyio"),
            sleepy("async def main():", "run"),
            "def test_f():\n    asyncio.run(main())\n",
        ]
    )  # fmt: skip
    on_uvloop = "import asyncio, uvloop\n\npytestmark = pytest.mark.asyncio\n\n"
    on_uvloop += (
        "@pytest.fixture\ndef event_loop_policy():\n    return uvloop.EventLoopPolicy()\n\n"
    )
    write_async(project, source, f"{LOOPTIME} -p anyio", "strict")
    write(project, {"test_b.py": on_uvloop + sleepy("async def test_g():", "uvloop")})
    sleeps = prove(project, "--fix")[1]
    reasons = {name: sleep["refusals"].get("virtual-clock", "") for name, sleep in sleeps.items()}
    assert {name for name in reasons if not reasons[name]} == {
        "strict",
        "scope",
        "class",
        "unittest",
    }
    assert "anyio's plugin" in reasons["anyio"]
    assert "the test is not async" in reasons["run"]
    assert "uvloop" in reasons["uvloop"]
    cured = project.read("test_a.py")
    assert "@pytest.mark.asyncio\n@pytest.mark.looptime\n@pytest.mark.parametrize" in cured
    assert "class TestMarked:\n    @pytest.mark.looptime\n    async def test_c" in cured


UNITTEST = """\
import asyncio
import os
import threading
import time
import unittest
{imports}

class Kilns(unittest.IsolatedAsyncioTestCase):
    async def test_documented(self):
        "The kiln is lit."
{patch})
        # It takes a turn of the loop.
        task = asyncio.ensure_future(asyncio.sleep(0.01))
        await asyncio.sleep(0.1)
        self.assertTrue(task.done())

    async def test_defines(self):
{patch})
{gap}        async def work():
            pass

        await work()
        await asyncio.sleep(0.1)


class Alarms(unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self):
        self.seen = []
        delay = 0.01 if os.environ.get("BUG") else 60
        asyncio.get_running_loop().call_later(delay, self.seen.append, time)

    async def test_quiet(self):
{patch}, start=time.monotonic)
        await asyncio.sleep(0.1)
        self.assertEqual(self.seen, [])


class Threads(unittest.IsolatedAsyncioTestCase):
    async def asyncTearDown(self):
        threading.Thread(target=int).start()

    async def test_quiet(self):
        await asyncio.sleep(0.001)  # thread in teardown


class SharedLoop(unittest.TestCase):
    loop = asyncio.new_event_loop()

    def _callTestMethod(self, method):
        self.loop.run_until_complete(method())

    async def test_quiet(self):
        await asyncio.sleep(0.001)  # shared loop
"""


@pytest.mark.usefixtures("working_looptime")
def test_a_unittest_case_patches_its_own_loop_and_keeps_its_timers(project):
    patch = "        looptime.patch_event_loop(asyncio.get_running_loop()"
    before = re.sub(r"{patch}.*\n", "", UNITTEST).format(imports="", gap="")
    project.write({"pytest.ini": f"[pytest]\naddopts = {LOOPTIME}\n", "test_a.py": before})
    sleeps = prove(project, "--fix")[1]
    assert "a thread takes part" in sleeps["thread in teardown"]["refusals"]["virtual-clock"]
    assert "outlives the test" in sleeps["shared loop"]["refusals"]["virtual-clock"]
    after = UNITTEST.format(imports="\nimport looptime\n", patch=patch, gap="\n")
    assert project.read("test_a.py") == after
    assert "1 failed, 4 passed" in run_pytest(project, BUG="1")
    still_real = {finding.function for finding in project.lint(select=("RL201",)).findings}
    assert still_real == {"Threads.test_quiet", "SharedLoop.test_quiet"}


@pytest.mark.usefixtures("working_looptime")
def test_the_advised_loop_factory_gives_anyio_a_virtual_clock(project):
    source = """
        import anyio, looptime

        @pytest.fixture
        def anyio_backend():
            return "asyncio", {"loop_factory": looptime.new_event_loop}

        @pytest.mark.anyio
        async def test_a():
            start = anyio.current_time()
            await anyio.sleep(3600)  # an hour
            assert anyio.current_time() - start >= 3600
    """
    write_async(project, source, "-p anyio", "strict")
    assert "1 passed" in run_pytest(project)


@pytest.mark.usefixtures("working_looptime")
def test_what_would_stay_on_the_real_clock_rules_it_out(project):
    source = """
        import asyncio, pytest_asyncio, socket, subprocess
        from plant import Lease

        async def test_thread():
            await asyncio.get_running_loop().run_in_executor(None, int)
            await asyncio.sleep(0.05)  # a thread pool takes part

        async def test_socket():
            with socket.create_server(("127.0.0.1", 0)):
                assert True
                await asyncio.sleep(0.05)  # a socket takes part

        async def test_process():
            subprocess.run([sys.executable, "-V"])
            await asyncio.sleep(0.05)  # another process takes part

        async def test_stopwatch():
            start = time.monotonic()
            await asyncio.sleep(0.05)  # reads the real clock
            assert time.monotonic() - start < 60

        async def test_lease():
            lease = Lease()
            await asyncio.sleep(0.05)  # no longer runs plant.py
            lease.renew()

        async def test_renewal():
            settings = dict(ttl=1)
            task = asyncio.ensure_future(asyncio.sleep(0, Lease()))
            await asyncio.sleep(0.05)  # the test sets an expiry
            assert task.done() and settings

        async def test_stamps():
            Lease()
            await asyncio.sleep(0.05)  # may have to move
            Lease()
            asyncio.get_running_loop().call_soon(int)
            await asyncio.sleep(0.05)  # which the sleep at line

        @pytest_asyncio.fixture(scope="module", loop_scope="module")
        async def watchdog():
            asyncio.get_running_loop().call_later(60, int)

        @pytest.mark.asyncio(loop_scope="module")
        async def test_shared_timer(watchdog):
            await asyncio.sleep(0.05)  # a shared fixture has a timer

        @pytest.fixture
        async def settled():
            await asyncio.sleep(0.05)  # runs in a fixture

        async def test_fixture(settled):
            pass

        @pytest.mark.parametrize("n", [1, pytest.param(2, marks=pytest.mark.skip)])
        async def test_parameters(n):
            await asyncio.sleep(0.05)  # skipped as it is
    """
    write_async(project, source)
    sleeps = prove(project)[1]
    assert len(sleeps) == 11
    for reason, sleep in sleeps.items():
        assert reason in sleep["refusals"]["virtual-clock"]


def test_a_mark_that_has_no_effect_is_not_written(project):
    source = "import asyncio\n" + sleepy("async def test_a():", "off")
    write_async(project, source)
    sleeps = prove(project, "--", "--no-looptime")[1]
    assert "has no effect" in sleeps["off"]["refusals"]["virtual-clock"]


def test_without_looptime_its_gain_is_named_and_no_retry_outwaits_a_timer(project):
    source = """
        import asyncio
        from plant import pumping

        async def test_rate():
            seen = []
            async with pumping(seen.append, 0.011):
                await asyncio.sleep(0.3)  # rate
                assert len(seen) >= 2

        async def test_fallback():
            seen, loop = [], asyncio.get_running_loop()
            loop.call_later(5, seen.append, 1)
            loop.call_soon(seen.append, 1)
            await asyncio.sleep(0.05)  # fallback
            assert seen
    """
    write_async(project, source, "-p asyncio")
    done, sleeps = prove(project, "--fix")
    assert remedies(sleeps) == {"rate": "keep", "fallback": "keep"}
    assert "the 0.011 s periodic timer at plant.py" in sleeps["rate"]["refusals"]["retry"]
    assert "the 5 s timer at test_a.py" in sleeps["fallback"]["refusals"]["retry"]
    assert "install looptime" in sleeps["rate"]["advice"]
    assert "could save the 0.35 s of sleep in 2 tests" in done.stderr


def test_trio_gets_its_own_clock_in_the_style_of_each_header(project):
    pytest.importorskip("pytest_trio")
    body = "    await trio.sleep(0.05)\n    assert True\n\n\n"
    long_name = "test_" + "long_" * 11
    headers = {
        "test_bare():": "test_bare(autojump_clock):",
        "test_typed(nursery: trio.Nursery) -> None:": "test_typed(nursery: trio.Nursery, autojump_clock: trio.abc.Clock) -> None:",
        f"{long_name}(nursery):": f"{long_name}(\n    nursery, autojump_clock\n):",
        "test_split(\n    nursery,\n):": "test_split(\n    nursery,\n    autojump_clock,\n):",
    }
    before, after = (
        "import trio\n\n\n" + "".join(f"async def {header}\n{body}" for header in side)
        for side in (headers, headers.values())
    )
    settings = "[pytest]\naddopts = -p trio\ntrio_mode = true\n"
    project.write({"pytest.ini": settings, "test_a.py": before.encode()})
    prove(project, "--fix")
    assert project.read("test_a.py") == after
