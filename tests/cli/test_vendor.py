import subprocess
import sys

import pytest
from support import BARE_PYTEST, REPOSITORY

from reactlint.cli.vendor import _stamped

USE = """\
import asyncio, queue
from tests.waits import should, until
jobs = queue.Queue()
jobs.put(7)
print(should(jobs).emit().wait(), asyncio.run(until(lambda: 8)))
"""


def files_of(project):
    return {
        project.name(path): path.read_bytes() for path in project.root.rglob("*") if path.is_file()
    }


@pytest.fixture
def copy(project):
    assert project.call("vendor", "tests/waits").returncode == 0
    return project.root / "tests" / "waits"


def test_the_copy_needs_only_the_standard_library(copy):
    done = subprocess.run([sys.executable, "-S", "-E", "-c", USE], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("7 8\n", "")


def test_the_manual_shows_what_it_prints(project):
    done = project.call("vendor", "tests/waits")
    assert done.stdout == 'wait-helpers = "tests.waits"\n'
    assert done.stderr + done.stdout in (REPOSITORY / "docs" / "testing.md").read_text("utf-8")


@pytest.mark.parametrize(
    "settings",
    [
        'target-version = "py37"\nline-length = 60\nformat.quote-style = "single"',
        'target-version = "py314"\nline-length = 160\nformat.indent-style = "tab"',
        "preview = true\nformat.skip-magic-trailing-comma = true",
    ],
)
def test_the_copy_passes_any_ruff_settings_untouched(project, copy, settings):
    project.write({"ruff.toml": f'{settings}\nlint.select = ["ALL"]\n', "tests/__init__.py": ""})
    for command in (["check"], ["format", "--check"]):
        ruff = [sys.executable, "-m", "ruff", *command, "--no-cache", copy]
        done = subprocess.run(ruff, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout


def test_no_rule_reports_the_copy(project, copy):
    assert project.found() == []


@pytest.mark.parametrize(
    ("start", "folder", "name"),
    [("tests", "waits", "tests.waits"), (".", "src/shop/waits/", "shop.waits"), (".", "w", "w")],
)
def test_the_name_is_counted_from_the_projects_root(project, start, folder, name):
    done = project.write({"tests/__init__.py": ""}).call("vendor", folder, folder=start)
    assert done.stdout == f'wait-helpers = "{name}"\n'


def test_an_update_replaces_old_copies_and_keeps_the_users_files(project, copy):
    project.write({"tests/waits/mine.py": "x = 1\n"})
    (copy / "duplicate.py").write_bytes((copy / "loops.py").read_bytes())
    expected = files_of(project)
    (copy / "loops.py").write_bytes(_stamped("loops.py", b"old = 1\n").replace(b"\n", b"\r\n"))
    (copy / "retired.py").write_bytes(_stamped("retired.py", b"old = 1\n"))
    (copy / "deadlines.py").unlink()
    assert project.call("vendor", "tests/waits").returncode == 0
    assert files_of(project) == expected


@pytest.mark.parametrize("edit", ["# Licence\n{}", "{}x = 1\n"])
def test_an_edited_copy_is_replaced_only_by_force(project, copy, edit):
    original = files_of(project)
    (copy / "loops.py").write_text(edit.format((copy / "loops.py").read_text()))
    edited = files_of(project)
    done = project.call("vendor", "tests/waits")
    assert (done.returncode, files_of(project)) == (2, edited)
    assert "loops.py was edited" in done.stderr
    assert project.call("vendor", "--force", "tests/waits").returncode == 0
    assert files_of(project) == original


@pytest.mark.parametrize(
    ("files", "folder", "message"),
    [
        ({"tests/test_a.py": ""}, "tests", "already contains other files"),
        ({"waits/__init__.py": "x = 1"}, "waits", "already contains other files"),
        (
            {"waits/loops.py": "x = 1", "waits/deadlines.py": _stamped("deadlines.py", b"")},
            "waits",
            "was not written by",
        ),
        ({"waits.py": ""}, "waits", "would hide"),
        ({"waits": ""}, "waits", "is a file"),
        ({"tests": ""}, "tests/waits", "cannot copy"),
        ({}, "tests/my-waits", "`my-waits` cannot be imported"),
        ({}, "async", "`async` cannot be imported"),
    ],
)
def test_a_bad_folder_is_refused_and_nothing_changes(project, files, folder, message):
    before = files_of(project.write(files))
    done = project.call("vendor", "--force", folder)
    assert (done.returncode, done.stdout, files_of(project)) == (2, "", before)
    assert message in done.stderr


@pytest.mark.parametrize("marker", ["tests/__init__.py", "conftest.py", "tests/conftest.py"])
def test_plain_pytest_can_import_the_advised_name(project, marker):
    project.write({marker: "", "tests/test_a.py": ""})
    name = project.call("vendor", "tests/waits").stdout.split('"')[1]
    project.write({"tests/test_a.py": f"from {name} import until\ndef test_a(): assert until\n"})
    command = [sys.executable, "-P", *BARE_PYTEST[1:], "-q", "-p", "no:cacheprovider"]
    assert subprocess.run(command, cwd=project.root, capture_output=True).returncode == 0


def test_an_existing_setting_is_not_advised_again(project):
    settings = '[tool.reactlint]\nwait-helpers = "waits"\n'
    done = project.write({"pyproject.toml": settings}).call("vendor", "waits")
    assert (done.returncode, done.stdout) == (0, "")
