"""The primer's `exemptions` command, on a copy of the package that has one more rule."""

import shutil
import subprocess
import sys

import pytest
from support import REPOSITORY, Project

RULE = """\
import libcst as cst

from reactlint.api import Fault, rule
from reactlint.base.query import query


def is_excused(name: str, excuse: str = "kiln") -> bool:
    return name == excuse


def never_matches(name: str) -> str | None:
    return None


def is_in_scope(name: str) -> bool:
    return name != "fridge"


def has_finished() -> bool:
    return True


EXEMPTIONS = (is_excused, never_matches)


@query()
def is_exempt(project, name):
    return any(exemption(name) for exemption in EXEMPTIONS)


@rule("RL799", "warning", on=cst.Del)
def deleted_name(site):
    name = site.node.target.value
    while name == "oven" and not has_finished():
        pass
    if is_in_scope(name) and not is_exempt(site.module.project, name):
        yield Fault(site, "deleted")
"""
MODULE = "rules.checks.deleted_name"


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    root = tmp_path_factory.mktemp("primer")
    for folder in ("reactlint", "rules", "benchmarks"):
        shutil.copytree(REPOSITORY / folder, root / folder, ignore=shutil.ignore_patterns("*.pyc"))
    return Project(root).write(
        {
            "rules/checks/deleted_name.py": RULE,
            "pins.txt": "kiln==1 shop==1",
            "kiln-1/pyproject.toml": "",
            "kiln-1/test_a.py": "del kiln\ndel oven\n",
            # This file gets the answer that was remembered from the one above.
            "kiln-1/test_b.py": "del kiln\n",
            "shop-1/pyproject.toml": "",
            "shop-1/test_a.py": "del kiln\n",
            "shop-1/test_b.py": "del fridge\n",
        }
    )


@pytest.fixture
def exemptions(copy, monkeypatch):
    monkeypatch.setenv("REACTLINT_CORPUS", str(copy.root))

    def run(*arguments):
        command = [sys.executable, "benchmarks/primer.py", "exemptions", *arguments]
        return subprocess.run(
            [*command, "--pins", "pins.txt"], cwd=copy.root, capture_output=True, text=True
        )

    return run


def test_each_predicate_of_a_module_is_tried_on_the_files_where_it_held(exemptions):
    assert [row.split() for row in exemptions(MODULE).stdout.splitlines()] == [
        ["exemption", "gained", "projects", "lost", "projects", "files", "crashes"],
        [f"{MODULE}:is_excused", "3", "2", "0", "0", "3", "0"],
        [f"{MODULE}:never_matches", "0", "0", "0", "0", "0", "0"],
        [f"{MODULE}:is_in_scope", "0", "0", "1", "1", "3", "0"],
        [f"{MODULE}:has_finished", "0", "0", "0", "0", "1", "1"],
    ]


def test_one_predicate_has_its_changes_listed_and_can_be_forced_true(exemptions):
    assert exemptions(f"{MODULE}:is_in_scope", "--force-true").stdout.splitlines()[:2] == [
        f"{MODULE}:is_in_scope in shop-1",
        "  + shop-1/test_b.py:1 RL799 del fridge",
    ]


def test_a_misspelt_function_is_an_error(exemptions):
    done = exemptions(f"{MODULE}:is_exused")
    assert done.returncode == 1
    assert "is_exused names no function" in done.stderr
