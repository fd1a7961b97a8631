import json
import os
import signal
import subprocess
import sys

import psutil
import pytest
from proving import PYTHON, contents, prove, verdicts, write
from support import COMMAND

from reactlint.testing import until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses signals")

HANGS = """
import signal, subprocess, threading

def hang():
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    child = subprocess.Popen([sys.executable, "-c", "import signal; signal.pause()"], start_new_session=APART)
    with open("../pids", "a") as file:
        file.write(f"{os.getpid()} {child.pid} ")
    threading.Event().wait()

def test_idle():
    time.sleep(0.01)  # spare

def test_exits():
    kiln = Kiln()
    time.sleep(0.01)  # exit
    kiln.hot or os._exit(0)

def test_hangs():
    kiln = Kiln()
    time.sleep(0.01)  # hang
    kiln.hot or hang()
"""


def pids(project):
    file = project.root.parent / "pids"
    return [int(pid) for pid in file.read_text().split()] if file.exists() else []


def is_over(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_hang_or_a_crash_costs_no_other_verdict(project):
    crashes = """
def test_always_crashes():
    time.sleep(0.01)  # crash
    os.kill(os.getpid(), signal.SIGKILL)

def test_after():
    time.sleep(0.01)  # after
"""
    write(project, {"test_hard.py": HANGS.replace("APART", "True") + crashes})
    _, sleeps = prove(project, "--timeout=2")
    assert verdicts(sleeps) == {
        "hang": "needs-the-wait", "exit": "needs-the-wait",
        "crash": "not-judged", "after": "passes-without", "spare": "passes-without",
    }  # fmt: skip
    assert "hung" in sleeps["hang"]["detail"]
    assert "ended the pytest process" in sleeps["crash"]["detail"]
    assert len(pids(project)) == 6
    until(lambda: all(map(is_over, pids(project)))).wait()


@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_stopping_it_leaves_no_process_and_no_changed_file(project, name):
    write(project, {"test_hard.py": HANGS.replace("APART", "False")})
    before = contents(project)
    with subprocess.Popen(
        [*COMMAND, "prove", f"--python={PYTHON}", "--fix", "--timeout=200", "--output-format=json"],
        env={**os.environ, "TMPDIR": str(project.root.parent)},
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        until(lambda: pids(project) or process.poll(), timeout=100).wait()
        process.send_signal(signal.Signals[name])
        output = process.communicate()[0]
    until(lambda: all(map(is_over, pids(project)))).wait()
    assert contents(project) == before
    if name == "SIGINT":
        assert process.returncode == 130
        idle, exits, hangs = json.loads(output)["sleeps"]
        assert idle["verdict"] == "passes-without"
        assert exits["detail"].startswith("a failure was not confirmed")
        assert hangs["detail"] == "the experiments were stopped"
