"""The primer on a corpus of one small project."""

import subprocess
import sys

import pytest
from primer import slow_projects
from revisions import Outcome
from support import DROPPED, REPOSITORY, SLEEPY, Project

pytestmark = pytest.mark.skipif(not (REPOSITORY / ".git").exists(), reason="needs the git history")


@pytest.fixture
def primer(tmp_path, monkeypatch):
    header = "project\tpath\tline\tcode\tverdict\n"
    Project(tmp_path).write(
        {
            "kiln-1/pyproject.toml": "",
            "kiln-1/test_a.py": SLEEPY,
            "kiln-1/test_b.py": DROPPED,
            "pins.txt": "kiln==1",
            "labels.tsv": f"{header}kiln-1\ttest_a.py\t6\tRL201\tact\nkiln-1\ttest_a.py\t9\tRL204\tact\n",
        }
    )
    monkeypatch.setenv("REACTLINT_CORPUS", str(tmp_path))

    def run(*arguments):
        script = [sys.executable, REPOSITORY / "benchmarks" / "primer.py", *arguments]
        files = ["--pins", tmp_path / "pins.txt", "--labels", tmp_path / "labels.tsv"]
        return subprocess.check_output([*script, *files], text=True)

    return run


def test_the_primer_samples_scores_and_compares(primer):
    [_, row] = primer("sample", "--unlabelled").splitlines()
    assert row.startswith("kiln-1\ttest_b.py\t5\tRL102")
    scored = primer("score")
    assert "| RL201 sleep-as-wait | 1 | 1 | 1 | 0 | 0 | 100% |" in scored
    assert "lost kiln-1/test_a.py:9 RL204" in scored
    assert "2 findings before, 2 after\n0 crashes" in primer("respell")
    assert "CPU kiln-1" in primer("compare")


def test_the_primer_reads_only_the_given_environment(primer, tmp_path, monkeypatch):
    Project(tmp_path).write(
        {
            "envs/kiln-1/lib/python3.12/site-packages/oven.py": "async def heat(): ...",
            "kiln-1/test_c.py": "import oven\nasync def test_c():\n    oven.heat()\n",
        }
    )
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "envs" / "kiln-1"))
    assert "test_c.py" not in primer("sample")
    assert "test_c.py" in primer("sample", "--environment", tmp_path / "envs")


def test_a_project_that_is_slow_for_its_size_is_flagged(tmp_path):
    (tmp_path / "test_a.py").write_text("pass\n" * 100)
    projects = [tmp_path / name for name in "abcde"]
    for project in projects:
        project.mkdir()
    outcomes = [Outcome([], [], seconds, ["../test_a.py"]) for seconds in (1, 2, 2, 2, 11)]
    assert slow_projects(projects, outcomes) == [("e", pytest.approx(10))]
