"""Whatever stops a test, its fixtures are torn down and its processes are ended."""

import os
import signal
import subprocess
import sys

import psutil
import pytest
from proving import NEEDED, PYTHON, prove, run_prove, settings_for, write
from shared_runs import side_by_side

from reactlint.testing import until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses signals")

CONFTEST = """
import threading

def log(line):
    with open("log", "a") as file:
        file.write(line + "\\n")

def gate():
    "Hold a teardown for as long as the file `closed` exists."
    while os.path.exists("closed"):
        open("waiting", "w").close()
        threading.Event().wait(0.01)

def logged(scope):
    @pytest.fixture(scope=scope, autouse=True, name=f"per_{scope}")
    def fixture():
        log(f"up {scope}")
        yield
        gate()
        log(f"down {scope}")
    return fixture

per_function, per_module, per_session = map(logged, ["function", "module", "session"])
"""
BODY = """
        time.sleep(0.01)  # needed
        log("up body")
        try:
            open("hanging", "w").close()
            HANG
        finally:
            UNWIND
            log("down body")
"""
ASYNC_FIXTURE = """
    @DECORATOR
    async def connection(self):
        log("up async")
        yield
        await LIBRARY.sleep(0)
        log("down async")
"""
UNITTEST_HOOKS = """
    def setUp(self):
        log("up case"), log("up cleanup")
        self.addCleanup(log, "down cleanup")

    def tearDown(self):
        gate()
        log("down case")
"""


def sample(header, hang, unwind="pass"):
    imports = "import asyncio, threading\nfrom conftest import gate, log\n"
    return imports + header + BODY.replace("HANG", hang).replace("UNWIND", unwind)


def async_sample(library, decorator, mark, hang, unwind):
    fixture = ASYNC_FIXTURE.replace("DECORATOR", decorator).replace("LIBRARY", library)
    header = f"class TestKiln:{fixture}\n    {mark}\n    async def test_heats(self, connection):"
    return sample(header, hang, unwind)


def asyncio_sample(hang):
    decorator, mark = "pytest_asyncio.fixture", "@pytest.mark.asyncio"
    source = async_sample("asyncio", decorator, mark, hang, "await asyncio.sleep(0)")
    return f"import pytest_asyncio\n{source}"


def anyio_sample(backend):
    source = async_sample(
        "anyio",
        "pytest.fixture",
        "@pytest.mark.anyio",
        "with anyio.fail_after(1000): await anyio.Event().wait()",
        "with anyio.CancelScope(shield=True): await anyio.sleep(0)",
    )
    return f"import anyio, {backend}\n{source}\n@pytest.fixture\ndef anyio_backend():\n    return {backend!r}\n"


BLOCK, AWAIT = "threading.Event().wait()", "await asyncio.wait_for(asyncio.Event().wait(), 1000)"
SAMPLES = {
    "sync": sample("class TestKiln:\n    def test_heats(self):", BLOCK),
    "asyncio": asyncio_sample(AWAIT),
    "blocked loop": asyncio_sample(BLOCK),
    "anyio": anyio_sample("asyncio"),
    "trio": anyio_sample("trio"),
    "unittest": sample(
        f"class Kilns(unittest.TestCase):{UNITTEST_HOOKS}\n    def test_heats(self):", BLOCK
    ),
    "async unittest": sample(
        f"class Kilns(unittest.IsolatedAsyncioTestCase):{UNITTEST_HOOKS}\n    async def test_heats(self):",
        AWAIT,
        "await asyncio.sleep(0)",
    ),
}


def write_sample(project, source):
    write(
        project, {"pytest.ini": settings_for(source), "conftest.py": CONFTEST, "test_a.py": source}
    )


def still_up(project):
    """Return what was set up and not torn down. Nothing may be set up twice in between."""
    up = set()
    for step, name in map(str.split, project.read("log").splitlines()):
        assert (name in up) == (step == "down"), project.read("log")
        up ^= {name}
    return up


def start(project, *arguments, limits=""):
    """Start `prove` in a process group of its own. `limits` shortens its patience."""
    code = f"""
import signal
for number in (signal.SIGINT, signal.SIGHUP):
    signal.signal(number, signal.SIG_DFL)
from reactlint.prove import process
{limits}
from reactlint.__main__ import run
run()
"""
    return subprocess.Popen(
        [sys.executable, "-c", code, "prove", f"--python={PYTHON}", *arguments],
        cwd=project.root,
        env={**os.environ, "TMPDIR": str(project.root.parent)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


def wait_for_file(project, name, process):
    until(lambda: (project.root / name).exists() or process.poll() is not None, timeout=100).wait()
    assert process.poll() is None, process.communicate()[1]


@pytest.fixture(scope="module")
def hangs(tmp_path_factory):
    def hang(project, kind):
        write_sample(project, SAMPLES[kind])
        return prove(project, "--timeout=5")[1]

    return side_by_side(tmp_path_factory, hang, SAMPLES)


@pytest.mark.parametrize("kind", SAMPLES)
def test_teardown_follows_a_hang(hangs, kind):
    project, run = hangs[kind]
    sleeps = run.result()
    assert "it hung" in sleeps["needed"]["detail"]
    assert still_up(project) == set()


def test_teardown_also_follows_a_hang_that_an_experiment_causes(project):
    hang = f"kiln.asked or turn('hangs') > 1 or {BLOCK}"
    write_sample(project, "import kiln\n" + SAMPLES["sync"].replace(BLOCK, hang))
    assert "it hung" in prove(project, "--timeout=2")[1]["needed"]["detail"]
    assert still_up(project) == set()


@pytest.mark.parametrize(
    ("kind", "name"),
    [*((kind, "SIGINT") for kind in SAMPLES), ("sync", "SIGTERM"), ("asyncio", "SIGHUP")],
)
def test_teardown_follows_a_signal_to_the_group_and_survives_a_second(project, kind, name):
    write_sample(project, SAMPLES[kind])
    with start(project, "--timeout=200") as process:
        wait_for_file(project, "hanging", process)
        project.write({"closed": ""})
        os.killpg(process.pid, signal.Signals[name])
        wait_for_file(project, "waiting", process)
        os.killpg(process.pid, signal.Signals[name])
        notices = (line for line in process.stderr if line.startswith("Stopping"))
        assert next(notices) and next(notices)
        (project.root / "closed").unlink()
        process.communicate()
    assert (process.returncode, still_up(project)) == (130, set())
    assert not list(project.root.parent.glob("reactlint-*"))


def test_an_interrupted_run_says_so_in_its_report(project):
    hangs = f"def test_hangs():\n    open('hanging', 'w').close()\n    {BLOCK}\n"
    write(project, {"test_a.py": f"import threading\ndef test_passes(): pass\n{hangs}"})
    with start(project, "--checks", "--output-format=json", "-o", "report.json") as process:
        wait_for_file(project, "hanging", process)
        process.terminate()
        assert "Ran 1 test:" in process.communicate()[1]
    assert "the run was interrupted" in project.read("report.json")


def test_teardown_follows_even_if_reactlint_is_killed(project):
    write_sample(project, SAMPLES["sync"])
    with start(project, "--timeout=200") as process:
        wait_for_file(project, "hanging", process)
        process.kill()
    until(lambda: not still_up(project), timeout=100).wait()


def test_an_interrupt_lets_a_set_up_finish_so_that_it_is_torn_down(project):
    fixture = "@pytest.fixture\ndef slow():\n    log('up slow')\n    gate()\n    yield\n    log('down slow')\n"
    write_sample(
        project, sample(f"{fixture}class TestKiln:\n    def test_heats(self, slow):", BLOCK)
    )
    project.write({"closed": ""})
    with start(project, limits="process.SECONDS_TO_UNWIND = 200") as process:
        wait_for_file(project, "waiting", process)
        process.send_signal(signal.SIGINT)
        assert any(line.startswith("Stopping") for line in process.stderr)
        (project.root / "closed").unlink()
        process.communicate()
    assert (process.returncode, still_up(project)) == (130, set())


STUCK = """
import signal, threading
from conftest import log

@pytest.fixture
def database():
    kiln = Kiln()
    time.sleep(0.01)
    kiln.hot or SET_UP
    yield
    kiln.hot or TEARDOWN

def test_heats(database):
    is_first_failure = not kiln_is_hot()
    is_first_failure and CALL

def kiln_is_hot():
    import kiln
    return bool(kiln.asked)
"""
DEAF = "(signal.signal(signal.SIGURG, signal.SIG_IGN), threading.Event().wait())"
UNFINISHED = "the teardown of the fixture `database` did not finish"
KILLED = "had to be killed, before the teardown of the fixture `database`"
# The phase that goes wrong and how, the error, and the number of fixtures that are left set up.
LOSSES = {
    "teardown hangs": ("TEARDOWN", BLOCK, UNFINISHED, 0),
    "teardown ignores the signal": ("TEARDOWN", DEAF, UNFINISHED, 3),
    "set-up hangs": ("SET_UP", BLOCK, "the set-up of the fixture `database` hung", 0),
    "test ignores the signal": ("CALL", DEAF, KILLED, 3),
    "test exits": ("CALL", "os._exit(1)", "the fixture `database`", 3),
}


@pytest.fixture(scope="module")
def losses(tmp_path_factory):
    def lose_a_teardown(project, name):
        phase, step, _, _ = LOSSES[name]
        write_sample(project, STUCK.replace(phase, step) + "\nSET_UP = TEARDOWN = CALL = None\n")
        limits = "process.TEARDOWN_LIMIT = process.SECONDS_TO_UNWIND = 1"
        with start(project, "--timeout=2", limits=limits) as process:
            stderr = process.communicate()[1]
        return process.returncode, stderr

    return side_by_side(tmp_path_factory, lose_a_teardown, LOSSES)


@pytest.mark.parametrize("name", LOSSES)
def test_a_lost_teardown_stops_the_run_and_is_named(losses, name):
    (project, run), (_, _, error, left_up) = losses[name], LOSSES[name]
    status, stderr = run.result()
    assert (status, error in stderr) == (2, True), stderr
    assert len(still_up(project)) == left_up
    assert project.read("log").count("up session") == 3  # As it is, late, and removed.


def test_atexit_handlers_run_although_a_failure_left_a_thread_waiting(project):
    source = """
        import atexit, threading
        turn("starts")
        atexit.register(turn, "exits")

        def test_heats():
            kiln, done = Kiln(), threading.Event()
            threading.Thread(target=done.wait).start()
            time.sleep(0.01)  # needed
            assert kiln.hot
            done.set()
    """
    write(project, {"test_a.py": source})
    with start(project, limits="process._SECONDS_FOR_STUCK_THREADS = 0.5") as process:
        assert f"1 {NEEDED}" in process.communicate()[1]
    assert project.read("exits") == project.read("starts")


def test_a_failure_that_leaves_a_task_deaf_to_cancellation_does_not_stop_the_run(project):
    source = """
        import asyncio, contextlib

        async def hold(release):
            while not release.is_set():
                with contextlib.suppress(asyncio.CancelledError):
                    await release.wait()

        async def tidy():
            try:
                await asyncio.Event().wait()
            finally:
                await asyncio.sleep(0.01)
                turn("tidied")

        @pytest.mark.asyncio
        async def test_heats():
            release = asyncio.Event()
            tasks = [asyncio.ensure_future(work) for work in (hold(release), tidy())]
            await asyncio.sleep(0)
            with contextlib.nullcontext():
                assert turn("runs")
            release.set()
    """
    write(project, {"pytest.ini": settings_for(source), "test_a.py": source})
    assert run_prove(project, "--checks").returncode == 0
    assert project.read("tidied") == project.read("runs") + "." == ".."


DAEMON = """
import os, signal
if os.fork() == 0:
    os.setsid()
    signal.signal(signal.SIGTERM, signal.SIG_IGN if not os.path.exists("pids") else signal.SIG_DFL)
    pid = os.fork()
    if pid == 0:
        os.close(1)
        signal.pause()
    with open("pids", "a") as file:
        file.write(f"{pid} ")
"""


def test_daemons_are_ended_and_other_processes_are_not(project):
    source = """
        import subprocess

        def test_starts_a_daemon():
            env = {} if sys.platform == "linux" else None
            subprocess.run([sys.executable, "daemon.txt"], stdout=subprocess.PIPE, env=env)
            time.sleep(0.01)
    """
    write(project, {"test_a.py": source, "daemon.txt": DAEMON})
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        assert run_prove(project).returncode == 0
        assert bystander.poll() is None
        bystander.communicate(b"\n")
    daemons = [int(pid) for pid in project.read("pids").split()]
    assert len(daemons) == 3
    assert not any(map(psutil.pid_exists, daemons))


SWAPS = """
def swap():
    os.rename("app.cfg", "app.cfg.bak")
    open("app.cfg", "w").close()
    kiln = Kiln()
    time.sleep(0.01)
    assert kiln.hot

def restore():
    os.replace("app.cfg.bak", "app.cfg")
"""


@pytest.mark.parametrize(
    ("source", "name"),
    [
        (
            "@pytest.fixture\ndef settings():\n    swap()\n    yield\n    restore()\ndef test_a(settings): pass",
            "the fixture `settings`",
        ),
        (
            "class A(unittest.TestCase):\n    def setUp(self): swap()\n    def tearDown(self): restore()\n    def test_a(self): pass",
            "the class `A`",
        ),
    ],
    ids=["fixture", "unittest"],
)
def test_a_set_up_that_fails_after_moving_a_file_is_not_run_again(project, source, name):
    write(project, {"test_a.py": SWAPS + source, "app.cfg": "real"})
    done = run_prove(project)
    assert f"the set-up of {name} failed after it had changed app.cfg" in done.stderr
    assert (done.returncode, project.read("app.cfg.bak")) == (2, "real")
