import os
import subprocess

import libcst as cst
import pytest
from support import BARE_PYTEST, REPOSITORY

from reactlint.api import Fault, rule, words
from reactlint.rule_testing import assert_findings

EXAMPLE = (REPOSITORY / "examples" / "house_rules" / "redundant_ping.py").read_text()
PINGS = "async def test_a(hub):\n    await hub.ping()\n    await hub.watch('a').should().emit()\n"


def codes(project, *arguments, **how):
    return [finding["code"] for finding in project.json(*arguments, **how)["findings"]]


def test_the_manuals_worked_example_runs_as_it_is_printed(project):
    manual = (REPOSITORY / "docs" / "project-rules.md").read_text()
    plugin, test = (part.partition("```")[0] for part in manual.split("```python\n")[1:3])
    assert plugin == EXAMPLE
    project.write({"house_rules/redundant_ping.py": plugin, "test_rule.py": test})
    assert subprocess.run([*BARE_PYTEST, "-q"], capture_output=True, check=False).returncode == 0


@pytest.mark.parametrize("entry", ["house", "house/ping.py", "house.ping"])
def test_plugins_load_from_a_folder_a_file_or_a_module(project, entry):
    project.write(
        {
            "reactlint.toml": f'plugins = ["{entry}"]',
            "house/ping.py": EXAMPLE,
            "tests/test_a.py": PINGS,
        }
    )
    assert codes(project, folder="tests") == ["HUB001"]
    assert "Subscribing wakes" in project.run("explain", "redundant-ping").stdout
    project.write({"house/ping.py": EXAMPLE.replace("HUB001", "HUB0002")})
    assert codes(project, folder="tests") == ["HUB0002"]


def test_a_plugins_page_keeps_the_headings_that_its_author_chose(project):
    plugin = EXAMPLE.replace("    Subscribing wakes", "    ## Flagged\n    Subscribing wakes")
    project.write({"reactlint.toml": 'plugins = ["ping.py"]', "ping.py": plugin})
    page = project.run("explain", "HUB001").stdout
    assert "## What it does\nA ping just before" in page
    assert "## Flagged\nSubscribing wakes" in page


def test_plugins_load_from_an_entry_point(project, monkeypatch):
    project.write({"site/pings.py": EXAMPLE, "test_a.py": PINGS})
    assert codes(project) == []
    project.write({"site/pings-1.dist-info/entry_points.txt": "[reactlint.rules]\npings = pings"})
    project.write({"site/pings-1.dist-info/METADATA": "Name: pings\nVersion: 1"})
    monkeypatch.setenv("PYTHONPATH", str(project.root / "site"), prepend=os.pathsep)
    assert codes(project) == ["HUB001"]


def test_standard_input_runs_no_code_of_the_project_unless_asked(project):
    settings = 'plugins = ["ping.py"]\nextend-select = ["HUB001"]'
    project.write({"reactlint.toml": settings, "ping.py": EXAMPLE + "open('ran', 'w')"})
    project.write({"click.py": "open('ran', 'w')"})
    source = PINGS + "    pass  # reactlint: ignore[redundant-ping]\n"
    assert codes(project, "-", stdin=source) == []
    assert not (project.root / "ran").exists()
    assert codes(project, "-", "--load-plugins", stdin=source) == ["HUB001", "RL901"]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("", "defines no rule"),
        (EXAMPLE.replace("HUB001", "RL201"), "clashes"),
    ],
)
def test_a_plugin_that_cannot_be_used_is_named(project, text, problem):
    done = project.write(
        {"reactlint.toml": 'plugins = ["bad.py"]', "bad.py": text, "test_a.py": ""}
    ).run()
    assert (done.returncode, "`bad.py`" in done.stderr, problem in done.stderr) == (2, True, True)


def test_assert_findings_fails_on_a_wrong_line_and_on_a_screen_that_hides_one():
    def no_print(call):
        yield Fault(call, "no")

    sound = rule("T1", "error", on=cst.Call)(no_print)
    assert_findings(sound, "print()  # expect")
    with pytest.raises(AssertionError, match=r"reported lines \[1\], not \[2\]"):
        assert_findings(sound, "print()\nx  # expect")
    with pytest.raises(AssertionError, match="screen"):
        assert_findings(rule("T1", "error", on=cst.Call, screen=words("log"))(no_print), "print()")
