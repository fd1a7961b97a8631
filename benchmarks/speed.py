"""Time reactlint beside its peers, on the same files and in one run. POSIX only."""

import argparse
import compileall
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import corpus
import reactlint.rules
from linters import TYPE_CHECKERS
from lsp_client import Editor

from reactlint import Options, lint_paths, lint_source

REACTLINT = "reactlint check --quiet --output-format concise"
RUFF = "ruff check --no-cache --isolated --quiet --output-format concise"
IMPORT_LIBCST = [sys.executable, "-c", "import libcst"]
SAMPLE_LINES = 3000
# A child starts with its parent's memory on its account, so a small process does the timing.
TIMER = """
import resource, subprocess, sys, time
quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
started = time.perf_counter()
status = subprocess.call(sys.argv[2:], stdin=open(sys.argv[1]), **quiet)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, status)
"""


def measure(command, folder, files=(), runs=None, stdin=os.devnull):
    """The median seconds, and the peak megabytes of the largest process."""
    words = command.split() if isinstance(command, str) else command
    timer = [sys.executable, "-I", "-S", "-c", TIMER, stdin, *words, *files]
    outputs = (subprocess.check_output(timer, cwd=folder) for _ in range(runs or arguments.runs))
    seconds, peaks, statuses = zip(*(map(float, output.split()) for output in outputs), strict=True)
    if not set(statuses) <= {0, 1}:
        raise SystemExit(f"{words[0]} failed in {folder}")
    return statistics.median(seconds), max(peaks) / (2**20 if sys.platform == "darwin" else 2**10)


def row(label, *measured):
    cells = [
        f"{seconds:.3f} s" + (f", {peak:.0f} MB" if peak else "") for seconds, peak in measured
    ]
    print("|", " | ".join([label, *cells]), "|", flush=True)


def lines_in(path):
    return Path(path).read_bytes().count(b"\n")


def linted_files(project):
    report = lint_paths([project], Options(cache=False, select=("RL901",), jobs=1))
    return [os.path.relpath(path, project) for path in report.files]


def whole_suites(projects):
    print("\n| Whole suite, no cache | reactlint | ruff | ty | mypy |\n|---|---|---|---|---|")
    for project in projects:
        files = linted_files(project)
        tools = [f"{REACTLINT} --no-cache", RUFF, TYPE_CHECKERS["ty"], TYPE_CHECKERS["mypy"]]
        label = f"{project.name}, {sum(lines_in(project / it) for it in files):,} lines"
        row(label, *(measure(tool, project, files) for tool in tools))


def flake8_async(project):
    files = sorted(
        linted_files(project), key=lambda it: abs(lines_in(project / it) - SAMPLE_LINES / 3)
    )
    sampled, total = (sum(lines_in(project / it) for it in some) for some in (files[:3], files))
    seconds, peak = measure("flake8-async", project, files[:3], runs=1)
    row(f"flake8-async on {sampled:,} lines of {project.name}", (seconds, peak))
    row("the same rate over its whole suite", (seconds * total / sampled, 0))


def one_file(project):
    name = min(linted_files(project), key=lambda it: abs(lines_in(project / it) - 2000))
    path, text = project / name, (project / name).read_text()
    row("`import libcst`", measure(IMPORT_LIBCST, project))
    row(
        f"hook: {project.name}/{name}, {lines_in(path):,} lines",
        measure(f"{REACTLINT} --no-cache --force-exclude", project, [name]),
    )
    row("standard input", measure(f"{REACTLINT} - --stdin-filename", project, [name], stdin=path))
    row("Python API, in a warm process", timed(lambda _: lint_source(text, path)))
    editor = Editor(["reactlint"], project)
    editor.open(name, text)
    row(
        "server, one edit",
        timed(
            lambda n: editor.change(
                name, text.replace("\n    assert ", f"\n    typed = {n}\n    assert ", 1)
            )
        ),
    )
    editor.close()


def timed(action):
    seconds = []
    for number in range(4 * arguments.runs):
        started = time.perf_counter()
        action(number)
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds), 0


def one_tree(projects, copies):
    def copy_to(folder):
        for project in projects:
            shutil.copytree(project, folder / project.name)

    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch)
        copy_to(tree / "0")
        row("corpus, `ruff check --no-cache`", measure(RUFF, tree))
        row("corpus, no cache", measure(f"{REACTLINT} --no-cache", tree, runs=1))
        measure(REACTLINT, tree, runs=1)
        row("corpus, cached", measure(REACTLINT, tree))
        for number in range(1, copies):
            copy_to(tree / str(number))
        row(
            f"{copies} times the corpus, no cache", measure(f"{REACTLINT} --no-cache", tree, runs=1)
        )


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--runs", type=int, default=5)
parser.add_argument("--suites", default="aiohttp,mcp,redis,uvicorn", help="projects to time whole")
parser.add_argument("--copies", type=int, default=10)
arguments = parser.parse_args()

os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
for package in (reactlint, reactlint.rules):  # As an install would.
    compileall.compile_dir(package.__path__[0], quiet=1)
projects = corpus.fetch(names=[f"{name}-" for name in arguments.suites.split(",")])
whole_suites(projects)
print("\n| Case | Time |\n|---|---|")
flake8_async(projects[0])
for project in projects[:3]:
    one_file(project)
one_tree(corpus.fetch(), arguments.copies)
