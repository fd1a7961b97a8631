import pytest
from support import SLEEPY, Project

TWO = SLEEPY + SLEEPY.replace("test_kiln", "test_other").replace("import time\n", "")


@pytest.fixture
def branch(project):
    project.write({"test_a.py": TWO, "test_b.py": SLEEPY}).commit()
    project.git("switch", "--create", "work")
    return project


def test_only_changed_functions_and_new_files_are_reported(branch):
    assert branch.found(changed_since="main") == []
    branch.write({"test_a.py": TWO + "    assert kiln.door\n"}).commit()
    branch.write({"test_b.py": SLEEPY.replace("    kiln.fire()\n", ""), "test_é.py": SLEEPY})
    found = [(name, line) for name, line, _ in branch.found(changed_since="main")]
    assert found == [("test_a.py", 12), ("test_b.py", 5), ("test_é.py", 6)]


def test_a_rename_and_a_deleted_neighbour_change_nothing(branch):
    branch.git("mv", "test_b.py", "test_c.py")
    branch.write({"test_a.py": SLEEPY})
    assert branch.found(changed_since="main") == []


def test_what_changed_only_on_the_other_branch_does_not_count(branch):
    branch.git("switch", "main")
    branch.write({"test_b.py": SLEEPY.replace("0.5", "0.6")}).commit()
    branch.git("switch", "work")
    assert branch.found(changed_since="main") == []


def test_errors_say_what_to_do(branch):
    done = branch.run("--changed-since", "nowhere")
    assert (done.returncode, "git fetch" in done.stderr) == (2, True)
    branch.write({"test_c.py": ""}).commit()
    branch.git("clone", "--depth=1", branch.root.as_uri(), "../shallow")
    done = Project(branch.root.parent / "shallow").run("--changed-since", "origin/main")
    assert (done.returncode, "--unshallow" in done.stderr) == (2, True)
