"""The `wait-helpers` setting, and advice that fits the project."""

import pytest
from support import SLEEPY

SETTING = '[tool.reactlint]\nwait-helpers = "tests.waits"\n'


@pytest.fixture
def vendored(project):
    project.write({"pyproject.toml": SETTING, "tests/__init__.py": ""})
    assert project.call("vendor", "tests/waits").returncode == 0
    return project


@pytest.mark.parametrize(
    ("line", "should"),
    [
        ("from tests.waits import should", "should"),
        ("from .waits import should", "should"),
        ("from tests import waits", "waits.should"),
        ("import tests.waits", "tests.waits.should"),
    ],
)
def test_the_vendored_copy_is_recognised_like_the_original(vendored, line, should):
    source = f"{line}\nasync def test_a(kiln):\n    {should}(kiln.heat).emit()\n"
    assert vendored.write({"tests/test_a.py": source}).found() == [("tests/test_a.py", 3, "RL101")]


def test_the_copy_is_not_linted(vendored):
    assert [vendored.name(path) for path in vendored.lint().files] == ["tests/__init__.py"]


def test_a_fix_imports_the_copy_and_reuses_an_import(vendored):
    vendored.write(
        {"tests/test_a.py": SLEEPY, "tests/test_b.py": "from .waits import until\n" + SLEEPY}
    )
    assert vendored.found(fix=True, unsafe_fixes=True) == []
    assert vendored.read("tests/test_a.py").startswith("from tests.waits import until\n")
    assert vendored.read("tests/test_b.py").count("import") == 1


def test_the_cache_follows_the_setting(project):
    project.write({"pyproject.toml": "", "test_a.py": SLEEPY})
    [before] = project.lint(cache=True).findings
    [after] = project.write({"pyproject.toml": SETTING}).lint(cache=True).findings
    assert (before.needs_wait_helpers, before.fix) == (True, None)
    assert after.fix and not after.needs_wait_helpers
    assert after.help.endswith("`tests.waits.eventually`")


def test_a_path_is_refused(project):
    done = project.write(
        {"pyproject.toml": SETTING.replace(".waits", "/waits"), "test_a.py": ""}
    ).run()
    assert done.returncode == 2
    assert "`wait-helpers` must be a module's dotted name" in done.stderr


@pytest.mark.parametrize("package", ["asyncio", "trio", "anyio"])
def test_the_help_names_the_event_of_the_tests_library(project, package):
    source = SLEEPY.replace("def", "async def").replace("time.", "await time.")
    project.write({"test_a.py": source.replace("time", package)})
    [finding] = project.lint(select=("RL201",)).findings
    assert f"`{package}.Event`" in finding.help
