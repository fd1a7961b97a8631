import json
import os
import subprocess
import sys

import pytest
from support import COMMAND, DROPPED, SLEEPY


@pytest.mark.parametrize(
    ("source", "arguments", "status"),
    [
        ("", [], 0),
        (SLEEPY, [], 1),
        (SLEEPY, ["check", "--exit-zero"], 0),
        (SLEEPY, ["--fail-on", "error"], 0),
        (DROPPED, ["--fail-on", "error"], 1),
        (SLEEPY, ["--select", "RL102,RL5"], 0),
        ("", ["--select", "RL777"], 2),
        ("", ["--no-such-option"], 2),
        ("", ["--config", "missing.toml"], 2),
        ("", ["--write-baseline", "--no-baseline"], 2),
        ("", ["--write-baseline", "--errors-only"], 2),
        ("", ["--diff", "--statistics"], 2),
        ("", ["--diff", "--output-format=json"], 2),
        ("", ["--stdin-filename", "test_b.py", "test_a.py"], 2),
        ("", ["--stdin-filename", "test_a.py", "test_a.py"], 0),
        (SLEEPY, ["--errors-only"], 0),
        (DROPPED, ["--errors-only"], 1),
    ],
)
def test_the_exit_status_follows_the_findings_and_options(project, source, arguments, status):
    done = project.write({"test_a.py": source}).call(*arguments)
    assert (done.returncode, "Traceback" in done.stderr) == (status, False)


def test_the_report_goes_to_standard_output_and_the_rest_does_not(project):
    done = project.write({"test_a.py": SLEEPY}).run("--output-format", "concise")
    assert done.stdout == "test_a.py:6:5: RL201 sleeping for 0.5 s is a guess at how long to wait\n"
    assert done.stderr.splitlines() == [
        "1 warning in 1 file.",
        "The wait helpers would allow 1 fix: run `reactlint vendor tests/waits`,"
        " and add the setting that it prints.",
    ]
    assert project.run("--quiet").stderr == ""


def test_the_report_goes_to_the_output_file(project):
    done = project.write({"test_a.py": SLEEPY}).call(
        "--output-format=json", "-o", "out/report.json"
    )
    assert (done.stdout, json.loads(project.read("out/report.json"))["summary"]["files"]) == ("", 1)


def test_a_diff_goes_to_the_output_file(project):
    project.write({"test_a.py": DROPPED, "test_b.py": "def test_b(:"})
    done = project.call("--diff", "-o", "out.patch")
    assert (done.stdout, project.read("out.patch")) == ("", project.call("--diff").stdout)
    assert "+    await asyncio" in project.read("out.patch")
    assert "test_b.py:1:1: RL900" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs a shell and /dev/full")
@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        (">&-", 2, "cannot write to standard output: Bad file descriptor"),
        ("--diff >&-", 2, "cannot write to standard output: Bad file descriptor"),
        (">/dev/full", 2, "cannot write to standard output: No space left"),
        ("rules >/dev/full", 2, "No space left"),
        ("-o report >&-", 1, "1 error in 1 file"),
        ("- <&-", 2, "cannot read standard input"),
        ("2>&-", 1, ""),
        ("2>/dev/full", 2, ""),
    ],
)
def test_closed_and_full_streams_give_a_clear_exit(project, line, status, words):
    project.write({"test_a.py": DROPPED})
    command = ["sh", "-c", f'"$@" {line}', "sh", *COMMAND]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, words in done.stderr) == (status, True)
    assert "Traceback" not in done.stderr and "1 error" not in done.stdout


def test_statistics_count_findings_and_seconds(project):
    project.write({"test_a.py": SLEEPY, "test_b.py": SLEEPY, "test_c.py": DROPPED})
    assert project.call("--statistics").stdout.splitlines() == [
        "2  RL201  sleep-as-wait",
        "1  RL102  unawaited-call",
        "1 second spent in flagged sleeps of known length",
        "",
        "1  test_a.py",
        "1  test_b.py",
        "1  test_c.py",
    ]


def test_standard_input_is_linted_as_the_named_file(project):
    fixture = "import asyncio, pytest\n@pytest.fixture\ndef inbox():\n    return asyncio.Queue()"
    project.write({"tests/conftest.py": fixture})
    source = "async def test_a(inbox):\n    inbox.put(1)\n"
    named = ["-", "--stdin-filename", "tests/test_new.py"]
    [finding] = project.json(*named, stdin=source)["findings"]
    assert (finding["path"], finding["code"]) == ("tests/test_new.py", "RL102")
    assert project.json("-", stdin=source)["findings"] == []
    assert project.run(*named, "--fix", stdin=source).stdout == source.replace(
        "  inbox.", "  await inbox."
    )


def test_explain_finds_a_rule_by_code_or_name_and_rules_lists_all(project):
    assert (
        project.call("explain", "rl201").stdout == project.call("explain", "sleep-as-wait").stdout
    )
    assert "## Use instead" in project.call("explain", "RL201").stdout
    assert "did you mean `sleep-as-wait`" in project.call("explain", "sleep-wait").stderr
    assert len(project.call("rules").stdout.splitlines()) == 40


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("variables", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_a_terminal_gets_colour_unless_no_color_is_set(project, variables, coloured):
    project.write({"test_a.py": SLEEPY.replace("0.5)", "0.5)  # [bold]\x1b[2J")})
    ours, theirs = os.openpty()
    subprocess.run(
        COMMAND, stdout=theirs, env={**os.environ, "TERM": "xterm", **variables}, check=False
    )
    shown = os.read(ours, 10_000).decode()
    os.close(ours)
    os.close(theirs)
    assert ("\x1b[" in shown, r"# [bold]\x1b[2J" in shown) == (coloured, True)


def test_a_run_imports_only_what_it_needs(project):
    project.write({"test_a.py": SLEEPY, "conftest.py": "collect_ignore = ['old']"})
    project.write({"testing.py": "def test_connection(): ...", "app.py": ""}).commit()
    project.write({"app.py": "unrelated = True"})
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "--fix", "--changed-since=main"]
    cold, cached = (
        subprocess.run(command, capture_output=True, text=True, check=False).stderr for _ in "12"
    )
    assert [name for name in ("rich", "pygls", "libcst.matchers") if f" {name}\n" in cold] == []
    assert (" libcst\n" in cold, " libcst\n" in cached) == (True, False)
