import json

import pytest
from support import DROPPED, SLEEPY

from reactlint import ReactlintError

NAME = ".reactlint-baseline.json"
VERSION_1 = """\
{
  "version": 1,
  "findings": [
    {"path": "tests/test_a.py", "function": "test_kiln", "code": "RL201", "digest": "cd6131437661", "count": 1},
    {"path": "tests/test_b.py", "function": "test_kiln", "code": "RL102", "digest": "f4a03604b870", "count": 1}
  ]
}
"""


@pytest.fixture
def adopted(project):
    project.write({"tests/test_a.py": SLEEPY, "tests/test_b.py": DROPPED})
    assert project.run("--write-baseline").returncode == 0
    return project


def paths_in_baseline(project):
    return [entry["path"] for entry in json.loads(project.read(NAME))["findings"]]


def test_format_version_1_is_written_and_read(adopted):
    assert adopted.read(NAME) == VERSION_1
    adopted.write({NAME: b"\xef\xbb\xbf" + VERSION_1.replace("\n", "\r\n").encode()})
    report = adopted.lint()
    assert (report.findings, report.baselined, report.stale) == ([], 2, 0)


def test_entries_survive_moves_reformatting_and_another_folder(adopted):
    adopted.write({"tests/test_a.py": "\n\n" + SLEEPY.replace("(0.5)", "(\n  .50,  # why\n    )")})
    assert adopted.run(folder="tests").returncode == 0


def test_a_new_copy_of_an_old_fault_is_reported(adopted):
    again = "    kiln.vent()\n    time.sleep(0.5)\n    assert kiln.cool\n"
    adopted.write({"tests/test_a.py": SLEEPY + again + SLEEPY.replace("test_kiln", "test_new")})
    assert adopted.found() == [("tests/test_a.py", 9, "RL201"), ("tests/test_a.py", 16, "RL201")]


def test_stale_entries_are_counted_and_pruned_without_adding_any(adopted):
    adopted.write({"tests/test_a.py": DROPPED})
    assert "1 stale baseline entry" in adopted.run().stderr
    assert adopted.run("--prune-baseline").returncode == 1
    assert paths_in_baseline(adopted) == ["tests/test_b.py"]
    (adopted.root / "tests/test_b.py").unlink()
    assert adopted.lint(prune_baseline=True).stale == 1
    assert paths_in_baseline(adopted) == []


@pytest.mark.parametrize("update", ["write_baseline", "prune_baseline"])
def test_what_a_run_did_not_see_is_kept(adopted, update):
    adopted.lint("tests/test_a.py", **{update: True})
    adopted.lint(select=("RL5",), **{update: True})
    adopted.write({"tests/test_a.py": SLEEPY.replace("0.5)", "0.5")})
    assert adopted.found(**{update: True}) == [("tests/test_a.py", 6, "RL900")]
    assert adopted.read(NAME) == VERSION_1


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("<<<<<<< HEAD\n" + VERSION_1, "cannot read the baseline"),
        ("", "cannot read the baseline"),
        ("[]", "cannot read the baseline"),
        (VERSION_1.replace('"count": 1', '"count": "1"'), "a wrong value"),
        (VERSION_1.replace('"version": 1', '"version": 2'), "upgrade reactlint"),
    ],
)
def test_a_damaged_or_later_baseline_is_left_untouched(adopted, text, problem):
    adopted.write({NAME: text})
    with pytest.raises(ReactlintError, match=problem):
        adopted.lint(write_baseline=True)
    assert adopted.read(NAME) == text


def test_accepted_findings_are_not_fixed(adopted):
    assert adopted.lint(fix=True).fixed == 0
    assert adopted.lint(fix=True, use_baseline=False).fixed == 1


def test_a_named_baseline(project):
    project.write({"reactlint.toml": 'baseline = "known.json"', "test_a.py": SLEEPY})
    assert "no such baseline" in project.run().stderr
    project.lint(write_baseline=True)
    assert project.found() == project.found(isolated=True, baseline="known.json") == []
