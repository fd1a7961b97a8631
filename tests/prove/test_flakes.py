"""`prove --flakes`. Every right test here has a timeout that no load on the machine can reach."""

import json
import random
import shlex

import pytest
from proving import contents, findings, marked_line, run_prove, write

IMPORTS = """
import asyncio, queue, threading
from concurrent.futures import ThreadPoolExecutor
"""
PLUGINS = "[pytest]\naddopts = -p pytest_asyncio.plugin -p anyio.pytest_plugin\n"
# `{wait}` is a timeout: racy tests get one that the default delay exceeds, and right tests 60 s.
SHAPES = {
    "event": """
def test_{name}():
    done = threading.Event()
    threading.Thread(target=done.set).start()
    assert done.wait({wait})
""",
    "join": """
def test_{name}():
    seen = []
    thread = threading.Thread(target=seen.append, args=[1])
    thread.start()
    thread.join({wait})
    assert seen
""",
    "pool": """
def test_{name}():
    with ThreadPoolExecutor() as pool:
        jobs = [pool.submit(abs, -number) for number in range({count})]
        assert [job.result({wait}) for job in jobs] == list(range({count}))
""",
    "worker": """
class Test_{name}(unittest.TestCase):
    def test_{name}(self):
        inbox, outbox = queue.Queue(), queue.Queue()
        threading.Thread(target=lambda: [outbox.put(inbox.get()) for _ in range({count})], daemon=True).start()
        for number in range({count}):
            inbox.put(number)
            self.assertEqual(outbox.get(timeout={wait}), number)
""",
    "timer": """
def test_{name}():
    done = threading.Event()
    threading.Timer(0.00{count}, done.set).start()
    assert done.wait({wait})
""",
    "task": """
@pytest.mark.asyncio
async def test_{name}():
    async def work():
        for _ in range({count} + 2):
            await asyncio.sleep(0.001)
    await asyncio.wait_for(asyncio.ensure_future(work()), {wait})
""",
    "executor": """
class Test_{name}(unittest.IsolatedAsyncioTestCase):
    async def test_{name}(self):
        job = asyncio.get_running_loop().run_in_executor(None, threading.Event().wait, 0.001)
        await asyncio.wait_for(job, {wait})
""",
    "poll": """
@pytest.mark.asyncio
async def test_{name}():
    seen, deadline = [], time.monotonic() + {wait}
    threading.Thread(target=seen.append, args=[1]).start()
    while not seen and time.monotonic() < deadline:
        await asyncio.sleep(0.005)
    assert seen
""",
}
ALWAYS_RIGHT = """
@pytest.mark.asyncio
async def test_tasks_start_in_order():
    seen = []
    async def work(number):
        seen.append(number)
    tasks = [asyncio.ensure_future(work(number)) for number in range(3)]
    await asyncio.sleep(0)
    assert seen == [0, 1, 2]

def test_quiet_window():
    assert not threading.Event().wait(0.01)

def test_a_wait_lasts_as_long_as_it_says():
    start = time.perf_counter()
    time.sleep(0.02)
    threading.Event().wait(0.02)
    assert time.perf_counter() - start >= 0.039
"""
RACY = """
def test_racy():
    done = threading.Event()
    threading.Thread(target=done.set).start()  # blamed
    assert done.wait(0.2)
"""


def flakes(project, source, *arguments):
    write(project, {"pytest.ini": PLUGINS, "test_a.py": IMPORTS + source})
    return findings(project, "--flakes", *arguments)


def names(found):
    return {finding["node_id"].rpartition("::")[2] for finding in found}


@pytest.mark.parametrize(("seed", "copies"), [(1, 1), (2, 3)], ids=["each place", "screened"])
def test_exactly_the_racy_tests_are_reported(project, seed, copies):
    pick, source, racy = random.Random(seed), ALWAYS_RIGHT, set()
    for number, shape in enumerate([*SHAPES] * copies):
        name, is_racy = f"{shape}_{number}", pick.random() < 0.5 / copies
        wait = pick.choice([0.15, 0.2]) if is_racy else 60
        source += SHAPES[shape].format(name=name, wait=wait, count=pick.randint(1, 4))
        racy |= {f"test_{name}"} if is_racy else set()
    _, found = flakes(project, source)
    assert racy
    assert names(found) == racy


def test_a_finding_has_the_margin_the_line_the_failure_and_a_replay(project):
    write(project, {"test_a.py": IMPORTS + RACY})
    before = contents(project)
    done, [finding] = findings(project, "--flakes")
    assert (done.returncode, contents(project)) == (1, before)
    assert (finding["code"], finding["margin"]) == ("RL601", pytest.approx(0.25, abs=0.051))
    # On a busy machine the thread is late by itself, and the timer is as much to blame.
    assert finding["line"] - marked_line(project, "blamed") in (0, 1)
    assert finding["related"][0]["label"].startswith("assert False")

    _, *replay = shlex.split(finding["replay"])
    failed = project.run(*replay)
    assert failed.returncode == 1
    assert ">       assert done.wait(0.2)" in failed.stdout

    write(project, {"test_a.py": "\n\n" + IMPORTS + RACY.replace("0.2", "5")})
    fixed = project.run(*replay)
    assert (fixed.returncode, "1 passed" in fixed.stdout) == (0, True)


def test_delays_that_only_add_up_to_a_failure_are_found(project):
    source = """
def test_two_steps():
    start = time.perf_counter()
    with ThreadPoolExecutor() as pool:
        first = pool.submit(int)
        while not first.done():
            os.sched_yield()
        second = pool.submit(int)
        while not second.done():
            os.sched_yield()
    assert time.perf_counter() - start < 0.5
"""
    [finding] = flakes(project, source)[1]
    assert finding["margin"] <= 0.3
    assert project.run(*shlex.split(finding["replay"])[1:]).returncode == 1


def test_delay_bounds_the_search(project):
    assert flakes(project, RACY, "--delay=0.01")[1] == []


def test_a_late_thread_is_blamed_on_the_line_that_starts_it(project):
    source = """
def test_ends():
    done = threading.Event()
    thread = threading.Thread(target=done.set)
    thread.start()  # blamed
    done.wait()
    limit = time.perf_counter() + 0.2
    while thread.is_alive() and time.perf_counter() < limit:
        os.sched_yield()
    assert not thread.is_alive()
"""
    [finding] = flakes(project, source)[1]
    assert finding["line"] == marked_line(project, "blamed")
    assert "a thread ends" in finding["message"]


def test_a_worker_that_wakes_late_is_found(project):
    source = """
@pytest.fixture(scope="module")
def worker():
    inbox, seen = queue.Queue(), []
    thread = threading.Thread(target=lambda: [seen.append(item) for item in iter(inbox.get, None)])
    thread.start()
    yield inbox, seen
    inbox.put(None)
    thread.join()

def test_handles(worker):
    inbox, seen = worker
    while not inbox.not_empty._waiters:
        os.sched_yield()
    seen.clear()
    inbox.put(1)
    limit = time.perf_counter() + 0.2
    while not seen and time.perf_counter() < limit:
        os.sched_yield()
    assert seen
"""
    [finding] = flakes(project, source)[1]
    assert "a background thread wakes" in finding["message"]


def test_a_coarse_clock_is_found_also_through_an_imported_name(project):
    source = """
from time import monotonic

def test_stamps_differ():
    first = monotonic()
    sum(range(1000))
    assert monotonic() > first  # blamed
"""
    [finding] = flakes(project, source)[1]
    assert (finding["line"], finding["margin"]) == (marked_line(project, "blamed"), 0.0156)


@pytest.mark.parametrize("backend", ["asyncio", "trio", "uvloop"])
def test_timers_and_threads_are_delayed_on_every_loop(project, backend):
    if backend == "uvloop":
        pytest.importorskip("uvloop")
    source = f"""
import anyio

pytestmark = pytest.mark.anyio

@pytest.fixture
def anyio_backend():
    return {("asyncio", {"use_uvloop": True}) if backend == "uvloop" else backend!r}

async def test_right():
    with anyio.fail_after(60):
        await anyio.to_thread.run_sync(int)
        await anyio.sleep(0.001)

async def test_deadline():
    with anyio.fail_after(0.2):
        await anyio.sleep(0.001)
        await anyio.sleep(0.001)

async def test_job():
    start = time.perf_counter()
    with anyio.move_on_after(60):
        async with anyio.create_task_group() as group:
            seen = []
            group.start_soon(anyio.to_thread.run_sync, seen.append, 1)
            while not seen and time.perf_counter() < start + 0.2:
                await anyio.lowlevel.checkpoint()
            assert seen
"""
    assert names(flakes(project, source)[1]) == {"test_deadline", "test_job"}


def test_tests_that_share_a_line_are_one_finding(project):
    source = RACY.replace("test_racy", "wait_for_a_thread") + "".join(
        f"\ndef test_{name}():\n    wait_for_a_thread()\n" for name in "abc"
    )
    [finding] = flakes(project, source)[1]
    assert finding["line"] - marked_line(project, "blamed") in (0, 1)
    assert "also failed 2 other tests" in finding["message"]


@pytest.mark.parametrize("mark", ["flaky(reruns=3)", "xfail", "xfail(strict=True)"])
def test_marked_tests_are_explained(project, mark):
    source = f"@pytest.mark.{mark}{RACY}\n@pytest.mark.xfail(run=False)\ndef test_no(): turn('ran')"
    assert names(flakes(project, source, "--", "-p", "pytest_rerunfailures")[1]) == {"test_racy"}
    assert not (project.root / "ran").exists()


def test_a_test_that_fails_at_times_has_its_rate_and_others_get_none(project):
    source = """
used = []

def test_every_third_time():
    assert turn("third") % 3  # blamed

def test_always():
    assert False

def test_only_once_on_a_machine():
    assert turn("once") == 1

def test_only_once_in_a_process():
    used.append(1)
    time.sleep(0.001)
    assert used == [1]
"""
    done, [finding] = flakes(project, source)
    assert (finding["line"], finding["margin"]) == (marked_line(project, "blamed"), 0)
    assert "failed in 4 of 12 runs with no delay" in finding["message"]
    assert "1 test failed in the plain run" in done.stderr
    assert project.run(*shlex.split(finding["replay"])[1:]).returncode == 1


def test_a_test_that_fails_only_in_the_first_run_is_still_tried_under_delays(project):
    first = '    assert turn("runs") > 1\n    done = '
    other = "\ndef test_other():\n    assert turn('other') > 1\n"
    done, found = flakes(project, RACY.replace("    done = ", first) + other)
    assert names(found) == {"test_racy"}
    assert "1 test failed only in the first run" in done.stderr


def test_frozen_and_mocked_clocks_still_work(project):
    source = """
import datetime, pickle, freezegun, time_machine
from unittest import mock

def test_time_machine():
    with time_machine.travel(0, tick=False):
        assert time.time() == 0
    assert time.time() > 0

def test_freezegun():
    with freezegun.freeze_time("1970-01-01"):
        assert time.time() == 0

def test_mocks():
    with mock.patch("time.time", return_value=3), mock.patch("time.monotonic", side_effect=[]):
        thread = threading.Thread(target=int)
        thread.start()
        thread.join()
        assert time.time() == 3

def test_clock_is_like_a_builtin():
    class Meter:
        clock = time.monotonic
    assert Meter().clock() and pickle.loads(pickle.dumps(time.time)) is time.time
"""
    done, found = flakes(project, source)
    assert (found, json.loads(done.stdout)["summary"]["notes"]) == ([], [])


def test_a_delay_that_cannot_be_applied_is_noted(project):
    source = "sys.modules['twisted.internet.reactor'] = sys\ndef test_a(): pass"
    done, _ = flakes(project, source)
    assert "1 test could not be tried in full: the timers of Twisted's reactor" in done.stderr


def test_a_teardown_is_never_delayed(project):
    source = """
@pytest.fixture
def server():
    yield
    start = time.perf_counter()
    threading.Event().wait(0.001)
    thread = threading.Thread(target=int)
    thread.start()
    thread.join()

def test_a(server):
    pass
"""
    assert "Delaying" not in flakes(project, source)[0].stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--flakes", "--fix"], "--fix cannot be used with --flakes"),
        (["--delay=1"], "--delay needs --flakes"),
        (["--flakes", "--delay=nan"], "--delay must be a number"),
        (["--write-baseline"], "--write-baseline needs --flakes or --checks"),
        (["--replay=soon"], "--replay: `soon` is neither"),
        (["--flakes"], "no test could be judged: test_a.py::test_a failed as it is: assert False"),
        (["--checks", "--", "-k", "nothing"], "no test could be judged: pytest selects no test"),
    ],
)
def test_misuse_and_nothing_to_judge_are_errors(project, arguments, cause):
    write(project, {"test_a.py": "def test_a():\n    assert False\n"})
    done = run_prove(project, *arguments)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
