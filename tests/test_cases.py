"""Each case in `cases/` is a project. `# expect: a|b` needs one of those rules on that line."""

import re
import shutil
from pathlib import Path

import pytest

CASES = sorted(it for it in (Path(__file__).parent / "cases").iterdir() if it.name[0] not in "._")
MARKER = re.compile(r"  # expect: ([\w|-]+)$")


@pytest.fixture(params=CASES, ids=lambda case: case.name)
def case(request, project):
    if request.param.is_dir():
        shutil.copytree(request.param, project.root, dirs_exist_ok=True)
    else:
        shutil.copy(request.param, project.root)
    return project


def test_findings_are_the_marked_lines(case):
    expected = {
        (str(path), number): marker[1].split("|")
        for path in case.root.rglob("*.py")
        for number, line in enumerate(path.read_text().split("\n"), 1)
        if (marker := MARKER.search(line))
    }
    report = case.lint()
    assert report.errors == []
    assert [(it.path, it.line) for it in report.findings] == sorted(expected)
    assert [it for it in report.findings if it.name not in expected[it.path, it.line]] == []


def test_the_screen_hides_nothing(case):
    assert case.lint(select=("ALL",)) == case.lint(select=("ALL",), screen=False)


def test_a_file_alone_gives_what_it_gives_in_its_project(case):
    whole = case.lint()
    assert [it for path in whole.files for it in case.lint(path).findings] == whole.findings


def test_fixes_converge_and_parse(case):
    case.write({"requirements.txt": "reactlint\n"})
    first = case.lint(fix=True, unsafe_fixes=True)
    assert first.errors == []
    assert "RL900" not in {it.code for it in case.lint(screen=False).findings}
    assert case.lint(fix=True, unsafe_fixes=True).fixed == 0
