"""The findings of `prove` go through the same reports, suppressions and baselines as any other."""

import json

import pytest
from proving import findings, prove, run_prove, write

from reactlint.engine.experiment_rules import EXPERIMENT_RULES
from reactlint.prove import progress
from reactlint.rule_testing import documented_example

DEAD = """
def test_{}():
    turn("ran-{}")
    for event in []:
        assert event{}
"""


def dead(name, comment=""):
    return DEAD.format(name, name, comment)


def test_each_documented_example_does_what_its_page_says(project):
    imports = "import threading\nfrom concurrent.futures import ThreadPoolExecutor\n"
    for rule in EXPERIMENT_RULES:
        for name, heading in {"bad": "Example", "good": "Use instead"}.items():
            example = documented_example(rule, heading).replace("wait(10)", "wait(60)")
            project.write({f"test_{name}_{rule.code}.py": imports + example})
        assert rule.summary in project.call("explain", rule.name).stdout
    _, found = findings(project, "--flakes", "--checks")
    assert {(finding["path"], finding["code"]) for finding in found} == {
        (f"test_bad_{rule.code}.py", rule.code) for rule in EXPERIMENT_RULES
    }


@pytest.mark.parametrize("name", ["full", "concise", "sarif", "github", "gitlab", "junit"])
def test_every_output_format_works(project, name):
    write(project, {"test_a.py": dead("a")})
    done = run_prove(project, "--checks", f"--output-format={name}", "-o", "report")
    assert (done.returncode, "RL602" in project.read("report")) == (1, True)


def test_comments_and_settings_hide_findings_and_check_does_not_call_them_unused(project):
    settings = (
        '[tool.reactlint]\nselect = ["RL9", "RL6"]\nper-file-ignores = { "test_b.py" = ["RL602"] }'
    )
    source = dead("a", "  # reactlint: ignore[check-never-ran]") + dead("shown")
    write(project, {"pyproject.toml": settings, "test_a.py": source, "test_b.py": dead("b")})
    assert [finding["node_id"] for finding in findings(project, "--checks")[1]] == [
        "test_a.py::test_shown"
    ]
    assert project.found() == []


def test_a_flake_is_hidden_by_a_comment_on_its_def_or_its_line_and_by_the_baseline(project):
    test = "def test_{}():{}\n    assert time.time_ns() < time.time_ns(){}\n"
    comment = "  # reactlint: ignore[flaky-test]"
    source = (
        test.format("a", comment, "") + test.format("b", "", comment) + test.format("c", "", "")
    )
    write(project, {"test_a.py": source})
    assert run_prove(project, "--flakes", "--write-baseline").returncode == 0
    assert project.read(".reactlint-baseline.json").count("RL601") == 1
    done, found = findings(project, "--flakes")
    assert (found, json.loads(done.stdout)["summary"]["baselined"]) == ([], 1)


def test_a_baseline_is_shared_with_check_and_each_prunes_only_what_it_ran(project):
    def codes():
        text = project.read(".reactlint-baseline.json")
        return text.count("RL602"), text.count("RL102")

    unawaited = "import asyncio\n@pytest.mark.skip\nasync def test_c():\n    asyncio.sleep(1)\n"
    write(project, {"test_a.py": dead("a") + dead("b") + unawaited})
    assert project.call("--write-baseline").returncode == 0
    assert run_prove(project, "--checks", "--write-baseline").returncode == 0
    assert project.call("--prune-baseline").returncode == 0
    assert codes() == (2, 1)
    done, found = findings(project, "--checks")
    assert (found, json.loads(done.stdout)["summary"]["baselined"]) == ([], 2)

    write(project, {"test_a.py": (dead("a") + dead("b")).replace("[]", "[1]") + unawaited})
    run_prove(project, "--flakes", "--prune-baseline")
    assert codes() == (2, 1)
    run_prove(project, "--checks", "--prune-baseline", "test_a.py::test_a")
    assert codes() == (1, 1)


def test_changed_since_runs_only_new_and_changed_tests(project):
    sleepy = "def test_sleeps():\n    time.sleep(0.01)  # old\n"
    write(
        project,
        {"test_a.py": dead("old") + dead("edited"), "test_b.py": "turn('ran-b')\n" + sleepy},
    )
    project.commit()
    done = run_prove(project, "--checks", "--changed-since=HEAD")
    assert (done.returncode, done.stderr) == (0, "No test is new or changed.\n")

    new = sleepy.replace("old", "new")
    write(project, {"test_a.py": dead("old") + dead("edited", " > 0"), "test_c.py": new})
    _, found = findings(project, "--checks", "--flakes", "--changed-since=HEAD")
    assert [finding["node_id"] for finding in found] == ["test_a.py::test_edited"]
    assert [path.name for path in project.root.glob("ran-*")] == ["ran-edited"]
    assert list(prove(project, "--changed-since=HEAD")[1]) == ["new"]


def test_a_log_gets_an_estimate_and_a_line_now_and_then(capsys, monkeypatch):
    clock = iter([0, 15, 30, 31, 60])
    monkeypatch.setattr(progress, "time", type("Clock", (), {"monotonic": lambda: next(clock)}))
    shown = progress.Progress()
    shown.start_stage("Delaying", 4, "trial", seconds=40)
    for _ in range(4):
        shown.advance(10)
    assert capsys.readouterr().err == "Delaying: 4 trials, up to 40 s\n  2 of 4, about 30 s left\n"
