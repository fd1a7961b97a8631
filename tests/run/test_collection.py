import random
import subprocess

import pytest
from support import BARE_PYTEST

FOLDERS = ["a", "a/b", "a/build", "a/c d", "build/e", "build/f"]
FILES = [
    f"{folder}/test_{number}{letter}.py" for number, folder in enumerate(FOLDERS) for letter in "xy"
]
CASE = "import unittest\nclass Kiln(unittest.TestCase):\n    def test_a(self): ...\n"


def linted(project, *paths, **options):
    return {project.name(path) for path in project.lint(*paths, **options).files}


@pytest.mark.parametrize("seed", range(8))
def test_the_files_are_those_that_pytest_collects(project, seed):
    rng = random.Random(seed)

    def conftest(folder):
        below = [
            path.removeprefix(f"{folder}/")
            for path in FOLDERS + FILES
            if path.startswith(f"{folder}/")
        ]
        lines = [
            f"collect_ignore = {rng.sample(below, 1)}\ncollect_ignore.append({rng.choice(below)!r})",
            f"collect_ignore_glob = [{rng.choice(['*x.py', 'b/*y.py', 'c*'])!r}]",
        ]
        return "\n".join(rng.sample(lines, rng.randrange(3)))

    paths = " ".join(["a", *rng.sample(["build/e", "build/*", "none"], 2)])
    ignored = rng.choice(["--ignore=", "--ignore "]) + repr(rng.choice(FOLDERS[1:] + FILES))
    options = f"{ignored} --ignore-glob='*{rng.randrange(7)}y.py'"
    project.write(dict.fromkeys(FILES, "def test_a(): ..."))
    project.write({"pytest.ini": f"[pytest]\ntestpaths = {paths}\naddopts = {options}\n"})
    project.write({f"{folder}/conftest.py": conftest(folder) for folder in ("a", "a/b")})
    command = [*BARE_PYTEST, "--collect-only", "-q"]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    collected = {line.partition("::")[0] for line in listing.splitlines() if "::" in line}
    assert linted(project) & set(FILES) == linted(project, *FILES, force_exclude=True) == collected


def test_testpaths_does_not_change_which_files_are_linted(project):
    settings = '[tool.pytest.ini_options]\ntestpaths = ["build/t", "checks.py", "core.py", "old"]'
    project.write({"pyproject.toml": settings, "reactlint.toml": 'exclude = ["old"]'})
    project.write({".gitignore": "build", "checks.py": "def test_a(): ..."})
    project.write(
        dict.fromkeys(["build/t/test_a.py", "core.py", "e2e/test_b.py", "old/test_c.py"], "")
    )
    assert linted(project) == {"build/t/test_a.py", "checks.py", "e2e/test_b.py"}
    assert linted(project, "e2e") == {"e2e/test_b.py"}


@pytest.mark.parametrize(
    ("conftest", "left"),
    [
        ("collect_ignore: list[str] = ['a']\ncollect_ignore += ('b/',)", "c"),
        ("collect_ignore = ['a', *more()] + other\ncollect_ignore.extend(['./b'])", "c"),
        ("collect_ignore = ['a']\nif old:\n    collect_ignore.append('b')", "bc"),
        ("collect_ignore = ['a']\nif slow:\n    collect_ignore.remove('a')", "abc"),
        ("if old:\n    collect_ignore = ['a']", "abc"),
        ("# collect_ignore = ['a']\n'collect_ignore'", "abc"),
    ],
)
def test_only_what_is_ignored_on_every_machine_counts(project, conftest, left):
    project.write({"conftest.py": conftest, **{f"{folder}/test_x.py": "" for folder in "abc"}})
    assert linted(project) == {"conftest.py", *(f"{folder}/test_x.py" for folder in left)}


def test_what_pytest_ignores_can_be_named_or_included(project):
    project.write({"pytest.ini": "[pytest]\naddopts = --ignore=slow", "slow/test_a.py": ""})
    assert linted(project, force_exclude=True) == set()
    assert linted(project, "slow") == {"slow/test_a.py"}
    assert linted(project.write({"reactlint.toml": 'include = ["slow/"]'})) == {"slow/test_a.py"}


@pytest.mark.parametrize(
    ("source", "is_linted"),
    [
        (CASE, True),
        ("class Kiln(Base):\n    async def testHeat(self):\n        self.assertTrue(1)", True),
        (
            "import unittest\nclass AsyncTestCase(unittest.TestCase):\n    def wait(self): ...",
            False,
        ),
        ("class TestClient(Client):\n    def test_connection(self):\n        return 1", False),
        ("def test_client(app):\n    assert app", False),
        ('"""\nclass A(TestCase):\n    def test_a(self): ...\n"""', False),
    ],
)
def test_unittests_pattern_needs_a_test_case(project, source, is_linted):
    project.write({"app/testing.py": source, "app/cases.py": CASE})
    expected = {"app/testing.py"} if is_linted else set()
    assert linted(project, force_exclude=True) == expected
    assert linted(project, "app/testing.py", force_exclude=True) == expected


def test_a_projects_own_patterns_replace_unittests(project):
    project.write({"pytest.ini": "[pytest]\npython_files = check_*.py", "testkiln.py": CASE})
    assert linted(project, force_exclude=True) == set()
