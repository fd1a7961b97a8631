"""`prove` runs what plain pytest would run from the same folder, and nothing else."""

import subprocess

import pytest
from proving import NEEDED, PYTHON, SPARE, contents, prove, verdicts, write

HEATS = """
def test_heats():
    kiln = Kiln()
    time.sleep(0.01)  # needed
    assert kiln.hot
"""
LIVE = """
turn("imported")

def test_wipes_the_database(warm):
    time.sleep(0.01)  # live
"""
WARM = """
@pytest.fixture
def warm():
    time.sleep(0.01)  # fixture
"""
TESTPATHS = '[tool.pytest.ini_options]\ntestpaths = ["tests"]\n'


def test_a_suite_outside_testpaths_is_neither_imported_nor_listed(project):
    write(project, {"pyproject.toml": TESTPATHS, "tests/test_a.py": HEATS, "live/test_b.py": LIVE})
    assert verdicts(prove(project)[1]) == {"needed": NEEDED}
    assert not (project.root / "imported").exists()


def test_a_conftest_is_judged_by_the_tests_in_testpaths(project):
    files = {"tests/test_a.py": "def test_a(warm): pass", "live/test_b.py": LIVE}
    write(project, {"pyproject.toml": TESTPATHS, "conftest.py": WARM, **files})
    assert verdicts(prove(project, "conftest.py")[1]) == {"fixture": SPARE}
    assert not (project.root / "imported").exists()


def test_a_named_file_does_not_run_the_other_users_of_its_helper(project):
    other = "from test_a import test_heats as heats\nturn('imported')\ndef test_b(): heats()"
    write(project, {"test_a.py": HEATS, "test_b.py": other})
    assert verdicts(prove(project, "test_a.py")[1]) == {"needed": NEEDED}
    assert not (project.root / "imported").exists()


def test_a_node_id_selects_one_test(project):
    other = "def test_other():\n    turn('ran')\n    time.sleep(0.01)  # other\n"
    write(project, {"test_a.py": HEATS + other})
    assert verdicts(prove(project, "test_a.py::test_heats")[1]) == {"needed": NEEDED}
    assert not (project.root / "ran").exists()


def test_pytest_starts_in_the_working_folder_and_not_beside_its_settings(project):
    source = "open('tests/data.txt').close()\n" + HEATS
    write(project, {"tests/pytest.ini": "", "tests/data.txt": "", "tests/test_a.py": source})
    _, sleeps = prove(project, "tests")
    assert sleeps["needed"]["witness"] == "tests/test_a.py::test_heats"


def test_a_workspace_member_sees_the_conftest_at_the_root(project):
    member = {
        "packages/a/pyproject.toml": '[project]\nname = "a"\n',
        "packages/a/tests/test_a.py": HEATS.replace("heats()", "heats(warm)"),
    }
    write(project, {"conftest.py": WARM, **member})
    project.git("init")
    assert verdicts(prove(project)[1]) == {"needed": NEEDED, "fixture": SPARE}


def test_items_that_anyio_replaces_are_judged(project):
    conftest = """
        def pytest_collection_modifyitems(items):
            for item in items:
                item.add_marker(pytest.mark.anyio)
    """
    write(project, {"conftest.py": conftest, "test_a.py": HEATS.replace("def", "async def")})
    plain = [PYTHON, "-B", "-m", "pytest", "-p", "anyio.pytest_plugin"]
    if b" passed" not in subprocess.run(plain, capture_output=True).stdout:
        pytest.skip("this version of anyio does not run such a test")
    assert verdicts(prove(project, "--", "-p", "anyio.pytest_plugin")[1]) == {"needed": NEEDED}


def test_a_skipped_subtest_does_not_skip_its_test(project):
    source = """
        class Kilns(unittest.TestCase):
            def test_heats(self):
                if pytest.version_tuple >= (9,):
                    with self.subTest():
                        self.skipTest("another platform")
                kiln = Kiln()
                time.sleep(0.01)  # unittest
                assert kiln.hot

        def test_heats(request):
            if pytest.version_tuple >= (9,):
                with request.getfixturevalue("subtests").test():
                    pytest.skip("another platform")
            kiln = Kiln()
            time.sleep(0.01)  # fixture
            assert kiln.hot
    """
    write(project, {"test_a.py": source})
    assert verdicts(prove(project)[1]) == {"unittest": NEEDED, "fixture": NEEDED}


def test_the_flaky_mark_reruns_nothing(project):
    source = """
        @pytest.mark.flaky(reruns=2)
        def test_heats(request):
            getattr(request.node, "execution_count", 1) > 1 and turn("rerun")
            kiln = Kiln()
            time.sleep(0.01)  # needed
            assert kiln.hot
    """
    write(project, {"test_a.py": source})
    assert verdicts(prove(project, "--", "-p", "pytest_rerunfailures")[1]) == {"needed": NEEDED}
    assert not (project.root / "rerun").exists()


def test_bytecode_caches_are_neither_used_for_edited_files_nor_changed(project, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    write(project, {"test_a.py": HEATS})
    subprocess.run([PYTHON, "-m", "pytest"], check=True, capture_output=True)
    before = contents(project)
    assert any(path.suffix == ".pyc" for path in before)
    assert verdicts(prove(project)[1]) == {"needed": NEEDED}
    assert contents(project) == before
