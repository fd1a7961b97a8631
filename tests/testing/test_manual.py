"""Every example in the manual passes on a product that works, and fails on one that does not."""

import re
import subprocess
from pathlib import Path

import pytest
from support import BARE_PYTEST, REPOSITORY

PAGES = ["testing", "cookbook"]
PLUGINS = ["-p", "asyncio", "-p", "looptime_plugin"]
SETTINGS = (
    '[tool.pytest.ini_options]\nasyncio_mode = "auto"\nfilterwarnings = ["error::RuntimeWarning"]\n'
)
CONFTEST = """\
import pytest
from depot import Depot

@pytest.fixture
def depot():
    return Depot(is_broken={})
"""


def examples_of(page):
    text = (REPOSITORY / "docs" / f"{page}.md").read_text(encoding="utf-8")
    return "\n\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL))


def outcomes(project, source, is_broken):
    """Return `PASSED` or the type of its error for each test."""
    project.write(
        {
            "pyproject.toml": SETTINGS,
            "conftest.py": CONFTEST.format(is_broken),
            "depot.py": Path(__file__).with_name("depot.py").read_text(),
            "test_page.py": source,
        }
    )
    command = [*BARE_PYTEST, *PLUGINS, "-vv", "-rA", "--tb=no"]
    report = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    rows = re.findall(r"(?m)^(PASSED|FAILED|ERROR) \S+::(\w+)(?: - (\w+))?", report)
    assert sorted(name for _, name, _ in rows) == sorted(re.findall(r"def (test_\w+)", source))
    return {error or outcome for outcome, _, error in rows}


@pytest.mark.parametrize("page", PAGES)
def test_every_example_passes(project, page):
    pytest.importorskip("aioreactive")
    assert outcomes(project, examples_of(page), is_broken=False) == {"PASSED"}


@pytest.mark.parametrize("page", PAGES)
def test_every_example_fails_on_a_broken_product(project, page):
    pytest.importorskip("aioreactive")
    impatient = "import reactlint.testing as waits\nwaits.until.__defaults__ = waits.Should.__init__.__defaults__ = waits.eventually.__defaults__ = (0.1,)\n"
    source = impatient + re.sub(r"\b(5|10)(?=[,)])", "0.5", examples_of(page))
    failures = {"assert", "AssertionError", "KeyError", "TimeoutError", "ExceptionGroup"}
    assert outcomes(project, source, is_broken=True) <= failures


@pytest.mark.parametrize("page", PAGES)
def test_no_rule_reports_an_example(project, page):
    assert project.write({"test_page.py": examples_of(page)}).found() == []
