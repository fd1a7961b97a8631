import json
import subprocess

import pytest
from support import COMMAND, DROPPED, SLEEPY

from reactlint import Options, ReactlintError
from reactlint.run import baseline_file
from reactlint.run.runner import Run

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
    assert project.call("--write-baseline").returncode == 0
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
    assert adopted.call(folder="tests").returncode == 0


def test_a_new_copy_of_an_old_fault_is_reported(adopted):
    again = "    kiln.vent()\n    time.sleep(0.5)\n    assert kiln.cool\n"
    adopted.write({"tests/test_a.py": SLEEPY + again + SLEEPY.replace("test_kiln", "test_new")})
    assert adopted.found() == [("tests/test_a.py", 9, "RL201"), ("tests/test_a.py", 16, "RL201")]


def test_stale_entries_are_counted_and_pruned_without_adding_any(adopted):
    adopted.write({"tests/test_a.py": DROPPED})
    assert "1 stale baseline entry" in adopted.call().stderr
    assert adopted.call("--prune-baseline").returncode == 1
    assert paths_in_baseline(adopted) == ["tests/test_b.py"]
    (adopted.root / "tests/test_b.py").unlink()
    assert adopted.lint(prune_baseline=True).stale == 1
    assert paths_in_baseline(adopted) == []


@pytest.mark.parametrize("update", ["write_baseline", "prune_baseline"])
def test_entries_that_a_run_could_not_find_are_kept(adopted, update):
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
    assert (
        "Skipped 1 fix for findings in the baseline; add --no-baseline"
        in adopted.call("--fix").stderr
    )
    assert adopted.lint(fix=True, use_baseline=False).fixed == 1


def test_a_baseline_can_be_named(project):
    project.write({"reactlint.toml": 'baseline = "known.json"', "test_a.py": SLEEPY})
    assert "no such baseline" in project.call().stderr
    project.lint(write_baseline=True)
    assert project.found() == project.found(isolated=True, baseline="known.json") == []


SUITE_OF_0_1_0 = """\
import asyncio
import time


class TestKiln:
    async def test_twice(self):
        asyncio.sleep(1e-1)
        asyncio.sleep(0.10)

    async def test_nested(self):
        async def fill(queue=None):
            asyncio.Queue().put(  # why
                "Thé",
            )

        await fill()


def test_heats(kiln):
    kiln.fire()
    time.sleep(1_0)
    assert kiln.hot  # reactlint: ignore[RL102]
"""
WRITTEN_BY_0_1_0 = r"""{
  "version": 1,
  "findings": [
    {"path": "tests/\u00e9/test_old.py", "function": "", "code": "RL901", "digest": "8a2be10e2199", "count": 1},
    {"path": "tests/\u00e9/test_old.py", "function": "TestKiln.test_nested", "code": "RL102", "digest": "644ea06770aa", "count": 1},
    {"path": "tests/\u00e9/test_old.py", "function": "TestKiln.test_twice", "code": "RL102", "digest": "618afcc86179", "count": 2},
    {"path": "tests/\u00e9/test_old.py", "function": "test_heats", "code": "RL201", "digest": "8fc218a6147c", "count": 1}
  ]
}
"""


def test_a_file_written_by_0_1_0_still_accepts_its_findings(project):
    project.write({"tests/é/test_old.py": SUITE_OF_0_1_0, NAME: WRITTEN_BY_0_1_0})
    report = project.lint(prune_baseline=True)
    assert (report.findings, report.baselined, report.stale) == ([], 5, 0)
    assert project.read(NAME) == WRITTEN_BY_0_1_0


@pytest.mark.parametrize(
    ("link", "target", "path", "baseline"),
    [
        ("../alias", "project", "../alias", None),
        ("../alias", "project", "../alias/tests", NAME),
        ("../alias", "project", "tests", f"../alias/{NAME}"),
        ("../alias", "project/tests", "../alias", None),
        ("checks", "tests", "checks", None),
        ("test_link.py", "tests/test_a.py", ".", None),
    ],
)
def test_entries_match_through_links(adopted, link, target, path, baseline):
    (adopted.root / link).symlink_to(target)
    report = adopted.lint(path, baseline=baseline)
    assert (report.findings, report.stale) == ([], 0)
    adopted.lint(path, baseline=baseline, write_baseline=True)
    assert adopted.read(NAME) == VERSION_1


def test_a_link_out_of_the_project_keeps_its_own_name(project):
    project.write({"../elsewhere/a.py": SLEEPY})
    (project.root / "test_a.py").symlink_to("../elsewhere/a.py")
    project.lint(write_baseline=True)
    assert paths_in_baseline(project) == ["test_a.py"]


@pytest.mark.parametrize("others", [{}, {"b/test_b.py": ""}])
@pytest.mark.parametrize(("settings", "name"), [("", NAME), ('baseline = "k.json"', "k.json")])
def test_a_project_that_lost_its_last_test_is_pruned(project, others, settings, name):
    project.write({"a/reactlint.toml": settings, "a/test_a.py": DROPPED, **others})
    project.lint(write_baseline=True)
    (project.root / "a/test_a.py").unlink()
    assert project.lint(prune_baseline=True).stale == 1
    assert json.loads(project.read(f"a/{name}"))["findings"] == []


def test_only_an_unreadable_function_keeps_its_stale_entries(adopted):
    refused = f"    x = {' + '.join('1' * 400)}  # noqa: RL900\n"
    other = SLEEPY.replace("test_kiln", "test_other")
    adopted.write({"tests/test_a.py": SLEEPY + other}).lint(write_baseline=True)
    adopted.write({"tests/test_a.py": SLEEPY + refused}).lint(cache=True)
    assert adopted.lint(cache=True, prune_baseline=True).stale == 1
    assert adopted.read(NAME) == VERSION_1


def test_what_another_run_wrote_meanwhile_is_kept(project):
    project.write({"tests/test_a.py": SLEEPY, "tests/test_b.py": DROPPED})
    Run(Options(cache=False, write_baseline=True)).lint_paths(
        ["tests/test_a.py"], lambda *_: project.lint("tests/test_b.py", write_baseline=True)
    )
    assert project.read(NAME) == VERSION_1


def test_runs_that_write_at_once_keep_every_entry(project):
    names = [f"test_{n}.py" for n in range(8)]
    project.write(dict.fromkeys(names, DROPPED)).lint(cache=True)
    runs = [subprocess.Popen([*COMMAND, "--write-baseline", name]) for name in names]
    assert [run.wait(120) for run in runs] == [0] * 8
    assert (paths_in_baseline(project), list(project.root.glob("*.lock"))) == (names, [])


def test_a_lock_that_is_never_released_is_named(adopted, monkeypatch):
    monkeypatch.setattr(baseline_file, "_SECONDS_TO_WAIT_FOR_LOCK", 0)
    with pytest.raises(ReactlintError, match=rf"delete .*{NAME}\.lock"):
        adopted.write({f"{NAME}.lock": ""}).lint(write_baseline=True)


def test_an_accepted_sleep_stays_accepted_when_another_rule_reports_it(project):
    project.write({"test_a.py": SLEEPY.replace("assert kiln.hot", "assert not kiln.cracked")})
    assert project.found(select=("RL2", "RL205")) == [("test_a.py", 6, "RL205")]
    project.lint(select=("RL2", "RL205"), write_baseline=True)
    project.write({"test_a.py": SLEEPY})
    assert project.found(select=("RL2", "RL205"), prune_baseline=True) == []
    assert project.found() == []
    project.write({"test_a.py": SLEEPY + "    time.sleep(0.5)\n"})
    assert project.found() == [("test_a.py", 8, "RL201")]
