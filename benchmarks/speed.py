"""Time reactlint beside its peers, on the same files and in one run. POSIX only."""

import argparse
import compileall
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import corpus
import reactlint.rules
from linters import PYTHON_OPTIONS, TYPE_CHECKERS
from lsp_client import Editor

from reactlint import Options, lint_paths, lint_source
from reactlint.analysis.reach import layers_of
from reactlint.config.layout import Layouts
from reactlint.config.project import Project
from reactlint.inference.modules import module_at
from reactlint.run.runner import Run
from reactlint.syntax.outline import read_module

REACTLINT = "reactlint check --quiet --output-format concise"
RUFF = "ruff check --no-cache --isolated --quiet --output-format concise"
PEERS = {
    "ty": TYPE_CHECKERS["ty"],
    "mypy": TYPE_CHECKERS["mypy"],
    "ruff": RUFF,
    "falsegreen": "falsegreen --json",
}
STATUSES_OF_A_FINISHED_RUN = {0, 1, 10, 20}  # The last two are falsegreen's.
IMPORT_LIBCST = [sys.executable, "-c", "import libcst"]
# A child starts with its parent's memory on its account, so a small process does the timing.
TIMER = """
import resource, subprocess, sys, time
quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
started = time.perf_counter()
status = subprocess.call(sys.argv[2:], stdin=open(sys.argv[1]), **quiet)
seconds, used = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
print(seconds, used.ru_utime + used.ru_stime, used.ru_maxrss, status)
"""


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float = 0
    """Of all its processes."""
    megabytes: float = 0
    """The peak of its largest process."""

    def __str__(self):
        cpu = f", {self.cpu_seconds:.2f} s CPU" if self.cpu_seconds else ""
        return f"{self.seconds:.3f} s{cpu}" + (
            f", {self.megabytes:.0f} MB" if self.megabytes else ""
        )


def measure(command, folder, files=(), runs=None, stdin=os.devnull):
    """Return the median timing of a command."""
    words = command.split() if isinstance(command, str) else command
    timer = [sys.executable, "-I", "-S", "-c", TIMER, stdin, *words, *files]
    timings = []
    for _ in range(runs or arguments.runs):
        seconds, cpu, peak, status = map(float, subprocess.check_output(timer, cwd=folder).split())
        if status not in STATUSES_OF_A_FINISHED_RUN:
            raise SystemExit(f"{words[0]} failed in {folder}")
        timings.append(Timing(seconds, cpu, peak / (2**20 if sys.platform == "darwin" else 2**10)))
    return median(timings)


def median(timings):
    return Timing(*map(statistics.median, zip(*timings, strict=True)))


def total(timings):
    return Timing(sum(each.seconds for each in timings), sum(each.cpu_seconds for each in timings))


def heading(*titles):
    print(f"\n| {' | '.join(titles)} |\n|{'---|' * len(titles)}")


def row(label, *timings):
    print("|", " | ".join([label, *map(str, timings)]), "|", flush=True)


def lines_in(path):
    return Path(path).read_bytes().count(b"\n")


def linted_files(project):
    paths = Run(Options()).discovery.find([str(project)], force_exclude=False)
    return [os.path.relpath(path, project) for path in paths]


def whole_suites(projects):
    tools = {
        "reactlint": f"{REACTLINT} --no-cache",
        **{name: PEERS[name] for name in arguments.peer},
    }
    heading("Whole suite, no cache", *tools)
    rows = []
    for project in projects:
        files = linted_files(project)
        label = f"{project.name}, {sum(lines_in(project / name) for name in files):,} lines"
        timings = [
            measure([*command.split(), *environment_for(name, project)], project, files)
            for name, command in tools.items()
        ]
        row(label, *timings)
        rows.append(timings)
    row("In all", *map(total, zip(*rows, strict=True)))


def environment_for(tool, project):
    if not arguments.environment or tool not in PYTHON_OPTIONS:
        return []
    folder = arguments.environment / project.name
    return [PYTHON_OPTIONS[tool], str(folder / "bin" / "python" if tool == "mypy" else folder)]


@contextmanager
def checkout_of(project):
    """Yield a copy of a project under git, which may be edited."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(project, Path(scratch).resolve() / project.name)
        identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]
        for step in (["init", "-q"], ["add", "-A"], [*identity, "commit", "-qm", "Start"]):
            subprocess.run(["git", *step], cwd=copy, check=True)
        yield copy


def after_edits(command, folder, edited, files=()):
    """Return the median timing of runs that each follow a small edit."""
    timings = []
    for number in range(arguments.runs):
        with open(folder / edited, "a") as file:
            file.write(f"EDITED = {number}\n")
        timings.append(measure(command, folder, files, runs=1))
    return median(timings)


def shared_modules(project, files):
    """Return the product's modules with functions that most files reach, or else those most reached."""
    layouts, models, reached = Layouts(Options()), {}, Counter()
    for path in (str(project / name) for name in files):
        layout = layouts.of(path)
        model = models[layout] = models.get(layout) or Project(layout)
        layers = layers_of(module) if (module := module_at(model, path)) else []
        modules = (module for layer in layers for module in layer.modules)
        paths = (module.path for module in modules if module.has_word("return"))
        reached.update(path for path in paths if not model.is_test_code(path))
    needed = min(len(files) // 2 + 1, max(reached.values(), default=0))
    return sorted(Path(path) for path, count in reached.items() if count >= needed)


def body_edits(modules, count):
    """Return edits that each add a line to a function, drawn at random, as (path, old, new)."""
    places = [
        (path, statement)
        for path in modules
        for header in read_module(str(path), path.read_text(), None).by_keyword["def"]
        for statement in header.body[-1:]
        if statement.opener.line > header.line and statement.code.strip('."')
    ]
    edits = []
    for path, last in random.Random(0).sample(places, min(count, len(places))):
        line, column = last.module.position(last.opener.start)
        lines = path.read_bytes().splitlines(keepends=True)
        lines.insert(line - 1, lines[line - 1][: column - 1] + b"edited = True\n")
        edits.append((path, path.read_bytes(), b"".join(lines)))
    return edits


def shared_edits(projects):
    """Time the runs that follow an edit to one function in a module that most tests reach."""
    heading("Suite", "No cache", "ty", "After the edit", "The slowest", "`--changed-since`")
    rows = []
    for project in projects:
        with checkout_of(project) as copy:
            files = linted_files(copy)
            uncached = measure(f"{REACTLINT} --no-cache", copy)
            peer = measure(PEERS["ty"], copy, files)
            measure(REACTLINT, copy, runs=1)
            plain, gated = [], []
            for path, old, new in body_edits(shared_modules(copy, files), arguments.edits):
                for timings, options in ((plain, ""), (gated, "--changed-since HEAD")):
                    path.write_bytes(new)
                    timings.append(measure(f"{REACTLINT} {options}", copy, runs=1))
                    path.write_bytes(old)
                    measure(REACTLINT, copy, runs=1)
        rows.append([uncached, peer, median(plain), max(plain), median(gated)])
        row(project.name, *(timing._replace(megabytes=0) for timing in rows[-1]))
    row("In all", *map(total, zip(*rows, strict=True)))


def one_file(project):
    name = min(linted_files(project), key=lambda name: abs(lines_in(project / name) - 2000))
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
    with checkout_of(project) as copy:
        time_the_server(copy, name, text)


def time_the_server(project, name, text):
    editor = Editor(["reactlint"], project)
    editor.open(name, text)

    def type_a_line(number):
        editor.change(
            name, text.replace("\n    assert ", f"\n    typed = {number}\n    assert ", 1)
        )

    row("server, after an edit to the open file", timed(type_a_line))
    [(path, *versions)] = body_edits(shared_modules(project, [name]), 1)

    def save_an_import(number):
        path.write_bytes(versions[(number + 1) % 2])
        editor.report_change(path)

    row("server, after an edit to a module that it reaches", timed(save_an_import))
    editor.close()


def daily_work(project):
    """Time the runs of a whole project once there is a cache."""
    with checkout_of(project) as copy:
        row(f"{project.name}, first run", measure(REACTLINT, copy, runs=1))
        row("nothing changed", measure(REACTLINT, copy))
        tests = (name for name in linted_files(copy) if Path(name).name.startswith("test"))
        test = min(tests, key=lambda name: abs(lines_in(copy / name) - 500))
        row("one test file changed", after_edits(REACTLINT, copy, test))
        gate = f"{REACTLINT} --changed-since HEAD"
        row("the same, `--changed-since`", after_edits(gate, copy, test))
        (copy / "reactlint.toml").write_text('wait-helpers = "tests.waits"\n')  # Unlocks rewrites.
        measure(REACTLINT, copy, runs=1)
        row("`--fix --unsafe-fixes`", measure(f"{REACTLINT} --fix --unsafe-fixes", copy, runs=1))
        started = time.perf_counter()
        lint_paths([copy], Options(cache=False))
        row("Python API, no cache", Timing(time.perf_counter() - started))


def timed(action):
    seconds = []
    for number in range(4 * arguments.runs):
        started = time.perf_counter()
        action(number)
        seconds.append(time.perf_counter() - started)
    return Timing(statistics.median(seconds))


def one_tree(projects, copies):
    """Lint all the projects in one run, as a large monorepo."""
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch)
        for number in range(copies):
            for project in projects:
                shutil.copytree(project, tree / str(number) / project.name)
        lines = sum(lines_in(tree / name) for name in linted_files(tree))
        row(f"{lines:,} lines of tests, first run", measure(REACTLINT, tree, runs=1))
        row("nothing changed", measure(REACTLINT, tree))


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "part", choices=("suites", "shared-edits", "one-file", "daily-work", "one-tree")
)
parser.add_argument("projects", nargs="*", help="only those whose names start so")
parser.add_argument("--pins", type=Path, action="append", help="not corpus.txt; repeatable")
parser.add_argument("--without", default="", help="leave out the projects whose names start so")
parser.add_argument("--peer", choices=PEERS, action="append", default=[])
parser.add_argument("--runs", type=int, default=3)
parser.add_argument("--edits", type=int, default=5, help="for shared-edits")
parser.add_argument("--copies", type=int, default=1, help="for one-tree")
corpus.add_environment_option(parser)
arguments = parser.parse_args()

os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
for package in (reactlint, reactlint.rules):  # As an install would.
    compileall.compile_dir(package.__path__[0], quiet=1)
projects = corpus.fetch(arguments.pins, arguments.projects, arguments.environment)
projects = [project for project in projects if not project.name.startswith(arguments.without or ())]
print(f"Load average at the start: {os.getloadavg()[0]:.1f}")
if arguments.part == "suites":
    whole_suites(projects)
elif arguments.part == "shared-edits":
    shared_edits(projects)
elif arguments.part == "one-tree":
    one_tree(projects, arguments.copies)
else:
    for project in projects:
        (one_file if arguments.part == "one-file" else daily_work)(project)
