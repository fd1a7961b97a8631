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
from contextlib import contextmanager
from pathlib import Path

import corpus
import reactlint.rules
from linters import PYTHON_OPTIONS, TYPE_CHECKERS
from lsp_client import Editor

from reactlint import Options, lint_paths, lint_source
from reactlint.run.runner import Run

REACTLINT = "reactlint check --quiet --output-format concise"
RUFF = "ruff check --no-cache --isolated --quiet --output-format concise"
IMPORT_LIBCST = [sys.executable, "-c", "import libcst"]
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
    paths = Run(Options()).discovery.find([str(project)], force_exclude=False)
    return [os.path.relpath(path, project) for path in paths]


def whole_suites(projects):
    peers = {"ty": TYPE_CHECKERS["ty"], "mypy": TYPE_CHECKERS["mypy"], "ruff": RUFF}
    tools = {"reactlint": f"{REACTLINT} --no-cache", **{it: peers[it] for it in arguments.peer}}
    print(f"\n| Whole suite, no cache | {' | '.join(tools)} |\n|{'---|' * (len(tools) + 1)}")
    totals = [0] * len(tools)
    for project in projects:
        files = linted_files(project)
        label = f"{project.name}, {sum(lines_in(project / it) for it in files):,} lines"
        timings = [
            measure([*command.split(), *environment_for(name, project)], project, files)
            for name, command in tools.items()
        ]
        row(label, *timings)
        totals = [total + seconds for total, (seconds, _) in zip(totals, timings, strict=True)]
    row("In all", *((total, 0) for total in totals))


def environment_for(tool, project):
    if not arguments.environment or tool not in PYTHON_OPTIONS:
        return []
    folder = arguments.environment / project.name
    return [PYTHON_OPTIONS[tool], str(folder / "bin" / "python" if tool == "mypy" else folder)]


@contextmanager
def checkout_of(project):
    """A copy under git, which may be edited."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(project, Path(scratch).resolve() / project.name)
        identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]
        for step in (["init", "-q"], ["add", "-A"], [*identity, "commit", "-qm", "Start"]):
            subprocess.run(["git", *step], cwd=copy, check=True)
        yield copy


def after_edits(command, folder, edited, files=()):
    """The median of runs that each follow a small edit."""
    timings = []
    for number in range(arguments.runs):
        with open(folder / edited, "a") as file:
            file.write(f"EDITED = {number}\n")
        timings.append(measure(command, folder, files, runs=1))
    return sorted(timings)[len(timings) // 2]


def one_file(project):
    name = min(linted_files(project), key=lambda it: abs(lines_in(project / it) - 2000))
    path, text = project / name, (project / name).read_text()
    environment = environment_for("reactlint", project)
    hook = [*REACTLINT.split(), "--force-exclude", *environment]
    row("`import libcst`", measure(IMPORT_LIBCST, project))
    label = f"{project.name}/{name}, {lines_in(path):,} lines"
    row(f"hook, no cache: {label}", measure([*hook, "--no-cache"], project, [name]))
    with checkout_of(project) as copy:
        measure(hook, copy, [name], runs=1)
        row("hook, after an edit", after_edits(hook, copy, name, [name]))
    reader = [*REACTLINT.split(), *environment, "-", "--stdin-filename"]
    row("standard input", measure(reader, project, [name], stdin=path))
    options = Options(environment=environment[-1]) if environment else Options()
    row("Python API, in a warm process", timed(lambda _: lint_source(text, path, options)))
    editor = Editor(["reactlint"], project)
    editor.open(name, text)

    def type_a_line(number):
        editor.change(
            name, text.replace("\n    assert ", f"\n    typed = {number}\n    assert ", 1)
        )

    row("server, one edit", timed(type_a_line))
    editor.close()


def daily_work(project):
    """What is run on a whole project once there is a cache."""
    with checkout_of(project) as copy:
        row(f"{project.name}, first run", measure(REACTLINT, copy, runs=1))
        row("nothing changed", measure(REACTLINT, copy))
        tests = (it for it in linted_files(copy) if Path(it).name.startswith("test"))
        test = min(tests, key=lambda it: abs(lines_in(copy / it) - 500))
        row("one test file changed", after_edits(REACTLINT, copy, test))
        gate = f"{REACTLINT} --changed-since HEAD"
        row("the same, `--changed-since`", after_edits(gate, copy, test))
        package = project.name.partition("-")[0]
        top = next(copy.glob(f"**/{package}/__init__.py")).relative_to(copy)
        row(f"{top} changed", after_edits(REACTLINT, copy, top))
        row("the same, `--changed-since`", after_edits(gate, copy, top))
        (copy / "reactlint.toml").write_text('wait-helpers = "tests.waits"\n')  # Unlocks rewrites.
        measure(REACTLINT, copy, runs=1)
        row("`--fix --unsafe-fixes`", measure(f"{REACTLINT} --fix --unsafe-fixes", copy, runs=1))
        started = time.perf_counter()
        lint_paths([copy], Options(cache=False))
        row("Python API, no cache", (time.perf_counter() - started, 0))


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
parser.add_argument("part", choices=("suites", "one-file", "daily-work", "one-tree"))
parser.add_argument("projects", nargs="*", help="only those whose names start so")
parser.add_argument("--pins", type=Path, action="append", help="not corpus.txt; repeatable")
parser.add_argument("--without", default="", help="leave out the projects whose names start so")
parser.add_argument("--peer", choices=("ty", "mypy", "ruff"), action="append", default=[])
parser.add_argument("--runs", type=int, default=3)
parser.add_argument("--copies", type=int, default=10, help="for one-tree")
corpus.add_environment_option(parser)
arguments = parser.parse_args()

os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
for package in (reactlint, reactlint.rules):  # As an install would.
    compileall.compile_dir(package.__path__[0], quiet=1)
projects = corpus.fetch(arguments.pins, arguments.projects, arguments.environment)
projects = [it for it in projects if not it.name.startswith(arguments.without or ())]
if arguments.part == "suites":
    whole_suites(projects)
elif arguments.part == "one-tree":
    one_tree(projects, arguments.copies)
else:
    for project in projects:
        (one_file if arguments.part == "one-file" else daily_work)(project)
