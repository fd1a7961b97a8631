"""`prove --flakes`. Every right test here has a timeout that no load on the machine can reach."""

import json
import random
import shlex
from typing import NamedTuple

import pytest
from proving import contents, findings, marked_line, run_prove, settings_for, write
from shared_runs import new_project, without_plugins
from support import Project

IMPORTS = """
import asyncio, queue, threading
from concurrent.futures import ThreadPoolExecutor
"""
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


ON_A_LOOP = """
import anyio

pytestmark = pytest.mark.anyio

@pytest.fixture
def anyio_backend():
    return {backend!r}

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
BACKENDS = {"asyncio": "asyncio", "trio": "trio", "uvloop": ("asyncio", {"use_uvloop": True})}
MARKS = {"flaky": "flaky(reruns=3)", "xfail": "xfail", "strict": "xfail(strict=True)"}
NOT_RUN = "\n@pytest.mark.xfail(run=False)\ndef test_no(): turn('ran')"
# The files of one large project. Starting pytest is slow, so many tests share its one run.
LARGE_SUITE = {
    "filler": """
@pytest.mark.parametrize("number", range(60))
def test_reads_the_clock(number):
    time.time()
""",
    "sum": """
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
""",
    "thread": """
def test_ends():
    done = threading.Event()
    thread = threading.Thread(target=done.set)
    thread.start()  # blamed
    done.wait()
    limit = time.perf_counter() + 0.2
    while thread.is_alive() and time.perf_counter() < limit:
        os.sched_yield()
    assert not thread.is_alive()
""",
    "worker": """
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
""",
    "coarse": """
from time import monotonic

def assert_later(stamp, first):
    assert stamp > first

def test_stamps_differ():
    first = monotonic()
    sum(range(1000))
    assert_later(monotonic(), first)  # blamed
""",
    "slow": """
def test_stamps_differ():
    time.sleep(0.04)
    assert time.monotonic() < time.monotonic()

def test_polls_for_a_reply():
    inbox, seen = queue.Queue(), []
    thread = threading.Thread(target=lambda: seen.append(inbox.get()))
    thread.start()
    while not inbox.not_empty._waiters:
        os.sched_yield()
    time.sleep(0.04)
    inbox.put(1)
    limit = time.perf_counter() + 0.2
    while not seen and time.perf_counter() < limit:
        os.sched_yield()
    assert seen
""",
    "parameters": """
@pytest.mark.parametrize("is_first", [True, False])
def test_waits(is_first):
    done = threading.Event()
    if is_first:
        threading.Thread(target=done.set).start()
        assert done.wait(0.2)
    else:
        threading.Thread(target=done.set).start()
        assert done.wait(0.2)
""",
    "two_clocks": """
from datetime import datetime

def test_stamp_lies_between_two_readings():
    before = time.time()
    sum(range(1000))
    stamp = datetime.now().timestamp()
    assert before <= stamp <= time.time() + 0.00001
""",
    "frozen": """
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

@pytest.mark.asyncio
async def test_counts_the_readings_of_the_clock():
    with mock.patch("time.monotonic", return_value=0) as monotonic:
        asyncio.get_running_loop().call_later(60, int).cancel()
    assert monotonic.call_count == 1

@pytest.fixture
def get_running_loop():
    with mock.patch("asyncio.get_running_loop") as mocked:
        yield mocked

@pytest.mark.asyncio
async def test_counts_the_requests_for_the_loop(get_running_loop):
    get_running_loop.assert_not_called()
""",
    "shared_line": RACY.replace("test_racy", "wait_for_a_thread")
    + "".join(f"\ndef test_{name}():\n    wait_for_a_thread()\n" for name in "abc"),
    **{name: ON_A_LOOP.format(backend=backend) for name, backend in BACKENDS.items()},
    **{name: f"@pytest.mark.{mark}{RACY}{NOT_RUN}" for name, mark in MARKS.items()},
}
UNSTEADY_SUITE = {
    "rate": """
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
""",
    "single_use": """
used = []

@pytest.fixture
def once():
    used.append(1)
    assert used == [1]

def test_racy(once):
    time.sleep(0.001)
    done = threading.Event()
    threading.Thread(target=done.set).start()
    assert done.wait(0.2)
""",
    "first_run": RACY.replace("    done = ", '    assert turn("runs") > 1\n    done = ')
    + "\ndef test_other():\n    assert turn('other') > 1\n",
}


class SharedRun(NamedTuple):
    project: Project
    report: dict

    def findings_in(self, name):
        return [found for found in self.report["findings"] if found["path"] == f"test_{name}.py"]

    def blamed_line_in(self, name):
        return marked_line(self.project, "blamed", f"test_{name}.py")

    def has_note(self, text):
        return any(text in note for note in self.report["summary"]["notes"])


def run_once(tmp_path_factory, sources):
    project = new_project(tmp_path_factory)
    files = {f"test_{name}.py": IMPORTS + source for name, source in sources.items()}
    write(project, {"pytest.ini": settings_for(*files.values()), **files})
    with without_plugins():
        done, _ = findings(project, "--flakes")
    return SharedRun(project, json.loads(done.stdout))


@pytest.fixture(scope="module")
def large_run(tmp_path_factory):
    return run_once(tmp_path_factory, LARGE_SUITE)


@pytest.fixture(scope="module")
def unsteady_run(tmp_path_factory):
    return run_once(tmp_path_factory, UNSTEADY_SUITE)


def flakes(project, source, *arguments):
    write(project, {"pytest.ini": settings_for(source), "test_a.py": IMPORTS + source})
    return findings(project, "--flakes", *arguments)


def names(found):
    return {finding["node_id"].rpartition("::")[2] for finding in found}


def replay(project, finding):
    return project.call(*shlex.split(finding["replay"])[1:])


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

    failed = replay(project, finding)
    assert failed.returncode == 1
    assert ">       assert done.wait(0.2)" in failed.stdout

    write(project, {"test_a.py": "\n\n" + IMPORTS + RACY.replace("0.2", "5")})
    fixed = replay(project, finding)
    assert (fixed.returncode, "1 passed" in fixed.stdout) == (0, True)


def test_delay_bounds_the_search(project):
    assert flakes(project, RACY, "--delay=0.01")[1] == []


def test_delays_that_only_add_up_to_a_failure_are_found(large_run):
    [finding] = large_run.findings_in("sum")
    assert finding["margin"] <= 0.3
    assert replay(large_run.project, finding).returncode == 1


def test_a_late_thread_is_blamed_on_the_line_that_starts_it(large_run):
    [finding] = large_run.findings_in("thread")
    assert finding["line"] == large_run.blamed_line_in("thread")
    assert "a thread ends" in finding["message"]


def test_a_worker_that_wakes_late_is_found(large_run):
    [finding] = large_run.findings_in("worker")
    assert "a background thread wakes" in finding["message"]


def test_a_coarse_clock_is_found_also_through_an_imported_name(large_run):
    [finding] = large_run.findings_in("coarse")
    assert (finding["line"], finding["margin"]) == (large_run.blamed_line_in("coarse"), 0.0156)


def test_two_kinds_of_delay_that_share_a_slow_tests_run_are_told_apart(large_run):
    replays = {finding["replay"].partition(":")[0] for finding in large_run.findings_in("slow")}
    assert {command.split()[-1] for command in replays} == {"coarse-clock", "wake"}


def test_a_comparison_with_a_clock_that_stays_fine_is_noted_and_not_reported(large_run):
    assert large_run.findings_in("two_clocks") == []
    assert large_run.has_note("1 test could not be tried in full: `time.time()` is compared")


def test_frozen_and_mocked_clocks_still_work(large_run):
    assert large_run.findings_in("frozen") == []
    assert not large_run.has_note("test_frozen.py")


@pytest.mark.parametrize("backend", BACKENDS)
def test_timers_and_threads_are_delayed_on_every_loop(large_run, backend):
    if backend == "uvloop":
        pytest.importorskip("uvloop")
    assert names(large_run.findings_in(backend)) == {"test_deadline", "test_job"}


def test_tests_that_share_a_line_are_one_finding(large_run):
    [finding] = large_run.findings_in("shared_line")
    assert finding["line"] - large_run.blamed_line_in("shared_line") in (0, 1)
    assert "also failed 2 other tests" in finding["message"]


def test_the_parameters_of_one_test_are_one_finding_even_on_different_lines(large_run):
    [finding] = large_run.findings_in("parameters")
    assert "other test" not in finding["message"]


@pytest.mark.parametrize("mark", MARKS)
def test_marked_tests_are_explained(large_run, mark):
    assert names(large_run.findings_in(mark)) == {"test_racy"}
    assert not (large_run.project.root / "ran").exists()


def test_the_report_begins_with_the_smallest_margin(large_run):
    margins = [finding["margin"] for finding in large_run.report["findings"]]
    assert margins == sorted(margins)


def test_a_test_that_fails_at_times_has_its_rate_and_others_get_none(unsteady_run):
    [finding] = unsteady_run.findings_in("rate")
    assert (finding["line"], finding["margin"]) == (unsteady_run.blamed_line_in("rate"), 0)
    assert "failed in 4 of 12 runs with no delay" in finding["message"]
    assert unsteady_run.has_note("1 test failed in the plain run")
    assert replay(unsteady_run.project, finding).returncode == 1


def test_a_test_that_fails_only_in_the_first_run_is_still_tried_under_delays(unsteady_run):
    assert names(unsteady_run.findings_in("first_run")) == {"test_racy"}
    assert unsteady_run.has_note("1 test failed only in the first run")


def test_a_test_that_cannot_run_twice_in_a_process_is_tried_under_every_delay(unsteady_run):
    assert names(unsteady_run.findings_in("single_use")) == {"test_racy"}
    assert not unsteady_run.has_note("not every time")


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
