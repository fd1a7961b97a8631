import sys

import pytest
from proving import PYTHON, contents, prove, write

pytestmark = pytest.mark.skipif(sys.executable != PYTHON, reason="a rewrite imports reactlint")

OVEN = """
class Oven(Kiln):
    looks = 0

    @property
    def ready(self):
        self.looks += 1
        return self.hot or self.looks > 1

def test_ready():
    oven = Oven()
    time.sleep(0.01)  # good
    assert oven.ready
"""
MORE = """
@pytest.fixture
def baked():
    ovens = []
    yield lambda: ovens.append(Oven()) or ovens[-1]
    assert all(it.age for it in ovens)

def test_needs_the_time_too(baked):
    first = Oven()
    time.sleep(0.01)  # first
    assert first.ready
    second = baked()
    time.sleep(0.01)  # second
    assert second.ready

def test_idle():
    oven = Oven()
    time.sleep(0.01)  # spare
    assert oven
"""


def test_only_needed_sleeps_whose_tests_then_pass_are_rewritten(project):
    write(project, {"test_oven.py": OVEN + MORE})
    done, sleeps = prove(project, "--fix")
    assert sorted(name for name, it in sleeps.items() if it["fixed"]) == ["first", "good"]
    assert "fails with the rewrite" in sleeps["second"]["note"]
    left = [it for it in project.read("test_oven.py").splitlines() if "time.sleep" in it]
    assert [it.rpartition("# ")[2] for it in left] == ["second", "spare"]
    assert done.returncode == 1


def test_a_diff_writes_nothing(project):
    write(project, {"test_oven.py": OVEN})
    before = contents(project)
    done = project.run("prove", "--diff", "--repeat=1")
    assert done.stdout.startswith("--- a/test_oven.py\n")
    assert "\n-    time.sleep(0.01)" in done.stdout
    assert contents(project) == before


def test_nothing_is_written_that_plain_pytest_could_not_import(project):
    settings = '[tool.reactlint]\nwait-helpers = "tests.waits"\n'
    write(project, {"pyproject.toml": settings, "tests/test_oven.py": OVEN})
    assert project.run("vendor", "tests/waits").returncode == 0
    before = contents(project)
    _, sleeps = prove(project, "--fix")
    assert "cannot import tests.waits" in sleeps["good"]["note"]
    assert contents(project) == before
