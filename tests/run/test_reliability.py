import os
import signal
import subprocess
import sys

import pytest
from support import COMMAND, SLEEPY

from reactlint.testing import eventually

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and files")
NEEDED = "import time\ndef test_a(x):\n    time.sleep({})\n"
UNREADABLE = {
    "syntax": (NEEDED.format("1 1"), "invalid syntax"),
    "bracket": (NEEDED.format("("), "a bracket is never closed"),
    "string": (NEEDED.format("'"), "a string is never closed"),
    "indent": ("def test_a():\n    a\n      b\n", "unexpected indent"),
    "colon": ("def test_a()\n    a\n", "expected `:`"),
    "binary": (b"\x89PNG\0\0", "null bytes"),
    "utf-16": (SLEEPY.encode("utf-16"), "UTF-16"),
    "encoding": (b"a = 1\nb = 2\n# caf\xe9\n", "cannot decode"),
    "cookie": (b"# coding: nonsense\n", "unknown encoding"),
    "size": (b"#" * (10 * 2**20 + 1), "limit of 10 MiB"),
    "sum": (NEEDED.format("+".join("x" * 20_000)), "limit of 700 tokens"),
    "calls": (NEEDED.format("x" + ".f()" * 5000), "limit of 700 tokens"),
    "lambdas": (NEEDED.format("lambda a, b: " * 5000 + "x"), "limit of 700 tokens"),
    "brackets": (NEEDED.format("(" * 5000 + ")" * 5000), "limit of 100"),
    "blocks": (
        "def test_a():\n" + "".join(" " * n + "if x:\n" for n in range(1, 300)),
        "limit of 100",
    ),
}
PLUGIN = """
    import os, signal, time
    import libcst as cst
    from reactlint.api import rule

    @rule("X1", "error", on=cst.Name)
    def trouble(site):
        if site.text == "boom":
            raise ValueError("no good")
        if site.text == "die":
            os.kill(os.getpid(), signal.SIGKILL)
        if site.text == "stall":
            open(f"{os.getpid()}.pid", "w").close()
            time.sleep(60)
        return ()
"""


@pytest.mark.parametrize("kind", UNREADABLE)
def test_a_bad_file_does_not_hide_another_files_findings(project, kind):
    content, reason = UNREADABLE[kind]
    report = project.write({"test_a.py": content, "test_b.py": SLEEPY}).lint()
    assert [finding.code for finding in report.findings] == ["RL900", "RL201"]
    assert reason in report.findings[0].message


@pytest.mark.parametrize(
    "length",
    [
        "+".join("x" * 345),
        "x" + ".f()" * 172,
        "-" * 690 + "x",
        "[" * 98 + "]" * 98,
        '"a" ' * 690,
        "[" + "x, " * 9000 + "]",
    ],
    ids=["sum", "calls", "signs", "brackets", "strings", "list"],
)
def test_code_just_within_the_limits_is_linted(project, length):
    project.write({"test_a.py": NEEDED.format(length) + "    assert x.hot\n"})
    assert project.found() == [("test_a.py", 3, "RL201")]


@posix_only
def test_dangling_links_and_special_files_are_reported_as_unreadable(project):
    (project.root / "test_dangling.py").symlink_to("nowhere.py")
    (project.root / "test_loop.py").symlink_to("test_loop.py")
    (project.root / "again").symlink_to(".")
    os.mkfifo(project.root / "test_pipe.py")
    assert project.found(cache=True) == [
        (f"test_{name}.py", 1, "RL900") for name in ("dangling", "loop", "pipe")
    ]


def test_a_half_typed_function_does_not_hide_other_findings(project):
    project.write({"test_a.py": "def test_typing(x):\n    x.call(1,\n\n" + SLEEPY})
    assert project.found() == [("test_a.py", 2, "RL900"), ("test_a.py", 9, "RL201")]


def test_cycles_and_broken_modules_end_the_search_quietly(project):
    project.write({"a.py": "from b import *\nclass A(B): ...\ndef f(): return f()", "c.py": b"\0"})
    project.write({"b.py": "from a import *\nclass B(A): ...\nx = x.y", "d.py": "def g(:"})
    source = "import a, b, c, d\nasync def test_a():\n    a.A().m()\n    a.f()\n    b.x()\n    c.g()\n    d.g()"
    assert project.write({"test_a.py": source}).found(screen=False) == []


@pytest.fixture
def troubled(project):
    return project.write({"reactlint.toml": 'plugins = ["trouble.py"]', "trouble.py": PLUGIN})


def test_a_rule_that_raises_is_named_and_the_others_report(troubled):
    done = troubled.write({"test_a.py": SLEEPY + "boom\n"}).run("--exit-zero")
    assert (done.returncode, "RL201" in done.stdout, "Traceback" in done.stderr) == (2, True, False)
    assert "test_a.py: the rule X1 trouble (module `trouble`) failed on line 8" in done.stderr


@posix_only
def test_a_killed_worker_loses_only_one_file(troubled):
    troubled.write({f"test_{n}.py": SLEEPY + "die\n" * (n == 3) for n in range(8)})
    done = troubled.run("--jobs=2", "--output-format=concise")
    assert (done.returncode, done.stdout.count("RL201")) == (2, 7)
    assert "test_3.py: the worker that was linting it died" in done.stderr


@posix_only
def test_an_interrupt_is_quiet_and_leaves_no_worker(troubled):
    troubled.write({"test_a.py": "stall", "test_b.py": "stall"})
    run = subprocess.Popen(
        [*COMMAND, "--jobs=2"],
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A shell's background job ignores interrupts, and so would its children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    for attempt in eventually(60):
        with attempt:
            assert len(list(troubled.root.glob("*.pid"))) == 2
    os.killpg(run.pid, signal.SIGINT)
    assert (run.communicate(timeout=30)[1], run.returncode) == (b"", 130)
    with pytest.raises(ProcessLookupError):
        os.killpg(run.pid, 0)


@posix_only
def test_a_closed_pipe_is_quiet(project):
    project.write({"test_a.py": SLEEPY})
    run = subprocess.Popen(COMMAND, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    run.stdout.close()
    with run.stderr:
        assert (run.stderr.read(), run.wait(30)) == (b"", 141)


@pytest.mark.parametrize("method", ["spawn", "fork"][: 1 + (sys.platform == "linux")])
def test_workers_give_the_same_report_in_the_same_order(troubled, method):
    troubled.write({f"test_{n}.py": SLEEPY * (n + 1) for n in range(6)})
    start = f"import multiprocessing as m, reactlint.__main__ as r; m.set_start_method({method!r}); r.run()"
    done = subprocess.run(
        [sys.executable, "-c", start, "-n", "--jobs=3"], capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stdout) == (1, troubled.run("-n", "--jobs=1").stdout)
