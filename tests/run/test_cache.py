import random
import shutil

import pytest
from support import SEEDS, SLEEPY

from reactlint.engine.linter import Engine

SYNC, ASYNC = (
    "class Kiln:\n    def fire(self): ...\n",
    "class Kiln:\n    async def fire(self): ...\n",
)
FIXTURE = "import pytest\nfrom {} import Kiln\n@pytest.fixture\ndef kiln():\n    return Kiln()\n"
USES_FIXTURE = "async def test_a(kiln):\n    kiln.fire()\n"
USES_IMPORT = "from shop import Kiln\nasync def test_b():\n    Kiln().fire()\n"
VERSIONS = {
    "shop.py": [None, SYNC, ASYNC],
    "shop.pyi": [None, None, SYNC, ASYNC],
    "shop/__init__.py": [None, None, "from .kiln import Kiln", "from yard import *"],
    "shop/kiln.py": [None, SYNC, ASYNC],
    "src/yard.py": [None, SYNC, ASYNC, "from shop import Kiln"],
    "conftest.py": [None, FIXTURE.format("shop"), FIXTURE.format("yard")],
    "tests/conftest.py": [None, "", FIXTURE.format("yard")],
    "tests/test_a.py": [USES_FIXTURE, USES_FIXTURE + SLEEPY],
    "tests/test_b.py": [None, USES_IMPORT, USES_FIXTURE],
    "requirements.txt": [None, "reactlint", "pytest"],
    "reactlint.toml": [None, "", 'ignore = ["RL102"]'],
}


@pytest.mark.parametrize("seed", SEEDS)
def test_cached_and_uncached_results_agree_under_random_edits(project, seed):
    rng, outcomes = random.Random(seed), set()
    project.write({"tests/test_a.py": USES_FIXTURE})
    for _ in range(80):
        name = rng.choice(list(VERSIONS))
        if (text := rng.choice(VERSIONS[name])) is None:
            (project.root / name).unlink(missing_ok=True)
        else:
            project.write({name: text})
        report = project.lint(cache=True)
        assert report == project.lint()
        outcomes.add(len(report.findings))
    assert len(outcomes) > 1


def test_an_unchanged_file_is_not_linted_again(project, monkeypatch):
    first = project.write({"test_a.py": SLEEPY, "unrelated.py": ""}).lint(cache=True)
    project.write({"unrelated.py": "changed = True"})
    monkeypatch.delattr(Engine, "lint_bytes")
    assert project.lint(cache=True) == first
    assert project.read(".reactlint_cache/.gitignore") == "*\n"


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-9],
        lambda data: data.replace(b"RL201", b"RL202"),
        lambda _: b"\n[1, 2, 3]",
        lambda _: b"\xff",
    ],
)
def test_a_damaged_entry_costs_only_time(project, damage):
    first = project.write({"test_a.py": SLEEPY}).lint(cache=True)
    [entry] = (project.root / ".reactlint_cache").glob("[!.]*")
    entry.write_bytes(damage(entry.read_bytes()))
    assert project.lint(cache=True) == first


def test_a_cache_that_cannot_be_written_costs_only_time(project):
    first = project.write({"test_a.py": SLEEPY}).lint(cache=True)
    shutil.rmtree(project.root / ".reactlint_cache")
    assert project.write({".reactlint_cache": "a file"}).lint(cache=True) == first
