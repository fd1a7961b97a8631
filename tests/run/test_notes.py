import json
import os

import pytest
from support import DROPS_HEAT, OVEN, SLEEPY

from reactlint.base import limits
from reactlint.base.files import MAX_FILE_BYTES
from reactlint.base.inputs import Inputs
from reactlint.engine.linter import Engine


@pytest.fixture
def noted(project, monkeypatch):
    lint_text = Engine.lint_text

    def with_notes(self, path, text):
        return lint_text(self, path, text)._replace(notes=("shared", project.name(path)))

    monkeypatch.setattr(Engine, "lint_text", with_notes)
    return project.write({"test_a.py": "", "test_b.py": SLEEPY})


def test_notes_are_gathered_once_each_and_kept_by_the_cache(noted, monkeypatch):
    first = noted.lint(cache=True)
    assert first.notes == ("shared", "test_a.py", "test_b.py")
    monkeypatch.delattr(Engine, "lint_bytes")
    assert noted.lint(cache=True) == first


def test_a_note_is_shown_and_fails_nothing(project):
    project.write({"test_a.py": "", "test\x1b.py": "def test_a(:"})
    done = project.run("--quiet", "--output-format=json")
    [note] = json.loads(done.stdout)["summary"]["notes"]
    assert note.endswith("it is not linted unless `include` lists it")
    assert (done.returncode, done.stderr) == (
        0,
        f"reactlint: note: {note}\n".replace("\x1b", r"\x1b"),
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"#" * (MAX_FILE_BYTES + 1), "oven.py: the file is larger than the limit of 10 MiB"),
        (b"\xff", "oven.py: cannot decode the file"),
        ("x = 1\nfuel = (\n", "oven.py:2: a bracket is never closed"),
        ("def heat():\n    return 1 +* 2\n", "oven.py:2: invalid syntax"),
        (None, "oven.py: cannot read the file"),
    ],
    ids=["large", "undecodable", "unclosed", "refused", "dangling"],
)
def test_an_import_that_cannot_be_read_is_named_for_every_test_that_uses_it(
    project, content, cause
):
    if content is None:
        (project.root / "oven.py").symlink_to("gone.py")
    else:
        project.write({"oven.py": content})
    project.write({"test_a.py": DROPS_HEAT, "test_b.py": DROPS_HEAT, "test_c.py": SLEEPY})
    [note] = project.lint(cache=True).notes
    assert note.startswith(cause)
    # From the cache: one of the first two got it with a remembered answer.
    alone = [project.lint(f"test_{letter}.py", cache=True).notes for letter in "abc"]
    assert alone == [(note,), (note,), ()]


def test_a_folder_that_cannot_be_listed_is_named(project, monkeypatch):
    def scandir(path, real=os.scandir):
        if path == f"{project.root}/oven/":
            raise PermissionError(13, "Permission denied")
        return real(path)

    monkeypatch.setattr(os, "scandir", scandir)
    project.write({"oven/__init__.py": OVEN, "test_a.py": DROPS_HEAT})
    assert project.lint("test_a.py").notes[0].startswith("oven: cannot list the folder: Permission")


def test_a_broken_test_file_gives_a_finding_and_no_note(project):
    report = project.write({"test_a.py": "async def test_a():\n    heat(1 +* 2)\n"}).lint(
        screen=False
    )
    assert ([finding.code for finding in report.findings], report.notes) == (["RL900"], ())


def test_imports_larger_than_the_memory_budget_are_read_once(project, monkeypatch):
    monkeypatch.setattr("reactlint.engine.linter._MAX_PROJECT_SIZE", 1000)
    project.write({"oven.py": OVEN + "#" * 2000, **{f"test_{n}.py": DROPS_HEAT for n in range(5)}})
    paths, read = [], Inputs.read
    monkeypatch.setattr(Inputs, "read", lambda self, path: paths.append(path) or read(self, path))
    assert (len(project.found()), paths.count(str(project.root / "oven.py"))) == (5, 1)


def forwarding(depth):
    steps = [f"def f{n}(value):\n    return f{n + 1}(value)\n" for n in range(depth)]
    return "".join(steps) + f"def f{depth}(value):\n    return value\n"


@pytest.mark.parametrize(
    ("limit", "module", "call"),
    [
        (limits.CALLS, lambda size: forwarding(size - 1), "f0(heat)()"),
        (limits.RETURNS, lambda size: "def f(a):\n" + "    if a: return heat\n" * size, "f(1)()"),
        (limits.ELEMENTS, lambda size: f"ALL = [{'heat, ' * size}]", "ALL[at]()"),
    ],
    ids=["calls", "returns", "elements"],
)
def test_a_limit_that_costs_a_finding_is_named_once(project, limit, module, call):
    source = f"from oven import *\nasync def test_a(at):\n    {call}\n"
    project.write({"test_a.py": source, "test_b.py": source, "test_c.py": ""})
    within = project.write({"oven.py": OVEN + module(limit.size)}).lint(cache=True)
    assert (len(within.findings), within.notes) == (2, ())
    beyond = project.write({"oven.py": OVEN + module(limit.size + 1)}).lint(cache=True)
    note = "2 files reached a limit of the analysis; see --show-limits"
    assert (beyond.findings, beyond.notes) == ([], (note,))
    assert project.lint(cache=True) == beyond
    assert project.lint(cache=True, show_limits=True).notes == (
        f"test_a.py: the analysis stopped at {limit}",
        f"test_b.py: the analysis stopped at {limit}",
    )


def test_a_run_with_findings_mentions_limits_only_on_request(project):
    project.write({"oven.py": OVEN + forwarding(limits.CALLS.size), "test_b.py": SLEEPY})
    project.write({"test_a.py": "from oven import *\nasync def test_a():\n    f0(heat)()\n"})
    assert project.lint().notes == ()
    assert project.run("--quiet", "--show-limits").stderr == (
        f"reactlint: note: test_a.py: the analysis stopped at {limits.CALLS}\n"
    )
