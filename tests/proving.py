"""For the tests of `reactlint prove`."""

import json
import os
import subprocess
import sys
import threading

# The interpreter that runs the sample projects, and with them the probe.
PYTHON = os.environ.get("REACTLINT_TEST_PYTHON") or sys.executable

# No test depends on the speed of the machine: a kiln is hot if its test asked for enough sleep.
KILN = """\
import time

real_sleep, asked = time.sleep, []


def noted_sleep(seconds):
    asked.append(seconds)
    real_sleep(min(seconds, 0.02))


time.sleep = noted_sleep


def turn(name):
    with open(name, "a") as file:
        file.write(".")
        return file.tell()


class Kiln:
    def __init__(self):
        self.start = len(asked)

    @property
    def age(self):
        return sum(asked[self.start:])

    @property
    def hot(self):
        return self.age > 0

    @property
    def cracked(self):
        return self.age > 0.1
"""
HEAD = "import os, sys, time, unittest\nimport pytest\nfrom kiln import Kiln, turn\n"
PLUGINS = {
    "asyncio": "pytest_asyncio.plugin",
    "anyio": "anyio.pytest_plugin",
    "flaky": "pytest_rerunfailures",
}
NEEDED, RACES, SPARE, UNJUDGED = "needs-the-wait", "fails-when-late", "passes-without", "not-judged"


def write(project, files):
    """Write the files, and give each Python file the usual imports."""
    project.write({"kiln.py": KILN, **files})
    for name in files:
        if name.endswith(".py"):
            project.write({name: (HEAD + project.read(name)).encode()})


def settings_for(*sources):
    """Return a `pytest.ini` with only the plugins whose marks are used, as each slows a start."""
    text = "".join(sources)
    options = (f"-p {plugin}" for mark, plugin in PLUGINS.items() if f"mark.{mark}" in text)
    return f"[pytest]\naddopts = {' '.join(options)}\n"


def run_prove(project, *arguments, **how):
    # `prove` handles signals, which only the main thread can do.
    run = project.call if threading.current_thread() is threading.main_thread() else project.run
    return run("prove", f"--python={PYTHON}", *arguments, **how)


def prove(project, *arguments):
    """Return the process, and each sleep by the comment on its line."""
    sources = {path: path.read_text().splitlines() for path in project.root.rglob("*.py")}
    done = run_prove(project, "--output-format=json", *arguments)
    assert done.stdout, done.stderr
    return done, by_comment(project, done.stdout, sources)


def findings(project, *arguments):
    """Return the process, and its findings."""
    done = run_prove(project, "--output-format=json", *arguments)
    assert done.returncode in (0, 1), done.stderr
    return done, json.loads(done.stdout)["findings"]


def marked_line(project, comment, file="test_a.py"):
    lines = project.read(file).splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith(f"# {comment}"))


def by_comment(project, report, sources):
    return {
        sources[project.root / sleep["path"]][sleep["line"] - 1].rpartition("# ")[2]: sleep
        for sleep in json.loads(report)["sleeps"]
    }


def verdicts(sleeps):
    return {name: sleep["verdict"] for name, sleep in sleeps.items()}


def contents(project):
    return {path: path.read_bytes() for path in project.root.rglob("*") if path.is_file()}


def remedies(sleeps):
    return {name: sleep["remedy"] for name, sleep in sleeps.items()}


def run_pytest(project, **variables):
    """Return what plain pytest prints in the project."""
    command = [PYTHON, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    environment = {**os.environ, **variables}
    done = subprocess.run(command, cwd=project.root, env=environment, capture_output=True)
    return done.stdout.decode()
