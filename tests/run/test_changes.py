import os
import random
import shlex
import shutil

import pytest
from support import COMMAND, DROPPED, SEEDS, SLEEPY, Project

TWO = SLEEPY + SLEEPY.replace("test_kiln", "test_other").replace("import time\n", "")
SYNC, ASYNC = "def save(): ...\n", "async def save(): ...\n"
SAVES = "from app import save\nasync def test_saves():\n    save()\n"


@pytest.fixture
def branch(project):
    project.write({"test_a.py": TWO, "test_b.py": SLEEPY}).commit()
    project.git("switch", "--create", "work")
    return project


def test_only_changed_functions_and_new_files_are_reported(branch):
    assert branch.found(changed_since="main") == []
    branch.write({"test_a.py": TWO + "    assert kiln.door\n"}).commit()
    branch.write({"test_b.py": SLEEPY.replace("    kiln.fire()\n", ""), "test_é.py": SLEEPY})
    found = [(name, line) for name, line, _ in branch.found(changed_since="main")]
    assert found == [("test_a.py", 12), ("test_b.py", 5), ("test_é.py", 6)]


def test_a_rename_and_a_deleted_neighbour_change_nothing(branch):
    branch.git("mv", "test_b.py", "test_c.py")
    branch.write({"test_a.py": SLEEPY})
    assert branch.found(changed_since="main") == []


def test_changes_on_the_other_branch_do_not_count(branch):
    branch.git("switch", "main")
    branch.write({"test_b.py": SLEEPY.replace("0.5", "0.6")}).commit()
    branch.git("switch", "work")
    assert branch.found(changed_since="main") == []


def test_errors_say_what_to_do(branch):
    done = branch.run("--changed-since", "nowhere")
    assert (done.returncode, "git fetch" in done.stderr) == (2, True)
    branch.write({"test_c.py": ""}).commit()
    branch.git("clone", "--depth=1", branch.root.as_uri(), "../shallow")
    done = Project(branch.root.parent / "shallow").run("--changed-since", "origin/main")
    assert (done.returncode, "--unshallow" in done.stderr) == (2, True)


@pytest.mark.parametrize("cache", [False, True])
def test_a_product_change_that_breaks_an_untouched_test_is_reported(branch, cache):
    branch.write({"app.py": SYNC, "test_c.py": SAVES + SLEEPY}).commit()
    branch.write({"app.py": ASYNC}).lint(cache=cache)
    assert branch.found(changed_since="HEAD", cache=cache) == [("test_c.py", 3, "RL102")]
    report = branch.lint(changed_since="HEAD", cache=cache, fix=True)
    assert (report.fixed, report.findings, report.skipped) == (1, [], 4)


def test_a_fix_that_moves_lines_reports_no_old_finding(branch):
    branch.write({"conftest.py": "import reactlint.testing"})
    branch.write({"test_a.py": TWO.replace("0.5", "0.6", 1)})
    report = branch.lint(changed_since="main", fix=True, unsafe_fixes=True)
    assert (report.fixed, report.findings, report.skipped) == (1, [], 2)


def test_renamed_classes_and_moved_lines_give_no_new_findings(project):
    source = "import app\nclass TestA:\n    async def test_a(self):\n        app.save()\n"
    project.write({"app.py": ASYNC, "test_a.py": source}).commit()
    project.git("mv", "test_a.py", "test_b.py")
    project.write({"app.py": "\n" + ASYNC, "test_b.py": "\n\n" + source.replace("TestA", "TestB")})
    report = project.lint(changed_since="main")
    assert (report.findings, report.skipped, report.notes) == ([], 1, ())


@pytest.mark.parametrize("setting", ['ignore = ["RL201"]', 'exclude = ["test_a.py"]'])
@pytest.mark.parametrize("config", [None, "reactlint.toml"])
def test_findings_caused_by_changed_settings_are_reported(project, setting, config):
    project.write({"reactlint.toml": setting, "test_a.py": SLEEPY}).commit()
    project.write({"reactlint.toml": ""})
    assert project.found(changed_since="main", config=config) == [("test_a.py", 6, "RL201")]


def test_files_that_git_does_not_track_are_the_same_on_both_sides(project):
    project.write(
        {"../outside/lib.py": ASYNC, "generated/app.py": ASYNC, ".gitignore": "generated"}
    )
    settings = 'source-roots = ["generated", "../outside"]\n'
    project.write({"reactlint.toml": settings, "test_a.py": SAVES})
    project.write({"test_b.py": SAVES.replace("app", "lib")}).commit()
    report = project.write({"reactlint.toml": settings + "# changed"}).lint(changed_since="main")
    assert (report.findings, report.skipped, report.notes) == ([], 2, ())


def test_a_change_behind_a_link_is_seen(project):
    project.write({"shared/real.py": SYNC, "tests/test_a.py": SAVES, "lib/keep.txt": ""})
    (project.root / "lib/app.py").symlink_to("../shared/real.py")
    project.commit()
    project.write({"shared/real.py": ASYNC})
    assert project.found(changed_since="main") == [("tests/test_a.py", 3, "RL102")]


def test_a_link_and_a_folder_may_change_places(project):
    project.write({"one/app.py": SYNC, "lib/notes.txt": "", "lib/old.py": "", "test_a.py": SAVES})
    (project.root / "src").symlink_to("one")
    project.commit()
    (project.root / "src").unlink()
    shutil.rmtree(project.root / "lib")
    (project.root / "lib").symlink_to("one")
    project.write({"src/app.py": ASYNC, "src/notes.txt": ""})
    assert project.found(changed_since="main") == [("test_a.py", 3, "RL102")]
    assert os.listdir(project.root / "one") == ["app.py"]


def test_a_change_in_a_submodule_is_seen(project):
    inner = Project(project.root / "lib").write({"app.py": SYNC})
    inner.commit()
    project.write({"test_a.py": SAVES + SLEEPY}).commit()
    inner.write({"app.py": ASYNC}).commit()
    assert project.found(changed_since="main") == [("test_a.py", 3, "RL102")]


def test_a_merge_base_that_cannot_be_linted_gives_a_note(branch):
    branch.write({"reactlint.toml": "ignor = []"}).commit()
    report = branch.write({"reactlint.toml": ""}).lint(changed_since="HEAD")
    [note] = report.notes
    assert report.findings == []
    assert f"could not be linted: {branch.root / 'reactlint.toml'}: unknown key" in note


def test_changed_since_works_in_a_hook_in_a_linked_worktree(project):
    project.write({"tests/test_a.py": SLEEPY + SAVES, "app.py": SYNC}).commit()
    hook = f"#!/bin/sh\n{shlex.join(COMMAND)} --changed-since main -o ../log --exit-zero\n"
    project.write({".git/hooks/pre-commit": hook})
    (project.root / ".git/hooks/pre-commit").chmod(0o755)
    project.git("worktree", "add", "../linked")
    Project(project.root.parent / "linked").write({"app.py": ASYNC}).git("commit", "-am", "step")
    assert ("RL102" in project.read("../log"), "RL201" in project.read("../log")) == (True, False)


def test_changed_since_works_during_a_merge_of_the_base(branch):
    branch.write({"notes.txt": ""}).commit()
    branch.git("switch", "main")
    branch.write({"test_c.py": DROPPED}).commit()
    branch.git("switch", "work")
    branch.git("merge", "--no-commit", "main")
    assert branch.found(changed_since="main") == []


FIXTURE = "import pytest, app\n@pytest.fixture\ndef store():\n    return app\n"
VERSIONS = {
    "app.py": [None, SYNC, ASYNC, "from core import *"],
    "app.pyi": [None, None, SYNC, ASYNC],
    "app/__init__.py": [None, None, SYNC, ASYNC],
    "src/core.py": [None, SYNC, ASYNC],
    "tests/conftest.py": [None, FIXTURE],
    "reactlint.toml": [None, None, 'ignore = ["RL201"]'],
}


@pytest.mark.parametrize("seed", SEEDS)
def test_untouched_tests_report_exactly_what_the_base_lacks(project, seed):
    rng, counts = random.Random(seed), set()
    uses_fixture = "async def test_b(store):\n    store.save()\n"
    project.write({"tests/test_a.py": SAVES + SLEEPY, "tests/test_b.py": uses_fixture}).commit()
    for _ in range(20):
        before = project.found()
        for name in rng.sample(list(VERSIONS), 2):
            if (text := rng.choice(VERSIONS[name])) is None:
                (project.root / name).unlink(missing_ok=True)
            else:
                project.write({name: text})
        if rng.random() < 0.5:
            project.git("add", "--all")
        new = [finding for finding in project.found() if finding not in before]
        assert project.found(changed_since="main", cache=True) == new
        counts.add(len(new))
        project.git("add", "--all")
        project.git("commit", "--allow-empty", "--message=step")
    assert len(counts) > 1
