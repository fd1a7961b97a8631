"""`unobserved-task` reports a thread exactly when real pytest lets its failure pass."""

import subprocess

import pytest
from support import BARE_PYTEST

SOURCE = """
import threading
import pytest

{marks}
def test_worker():
    def job():
        assert 1 + 1 == 3

    worker = threading.Thread(target=job)
    worker.start()
    worker.join()
"""
CATEGORY = "pytest.PytestUnhandledThreadExceptionWarning"


def marked(*filters):
    return "\n".join(f"@pytest.mark.filterwarnings({text!r})" for text in filters)


@pytest.mark.parametrize(
    ("settings", "marks", "is_lost"),
    [
        ("", "", True),
        ("addopts = -Werror", "", False),
        ("addopts = --pythonwarnings=error::UserWarning", "", False),
        ("addopts = -W error -p no:threadexception", "", True),
        ("filterwarnings = error::pytest.PytestWarning", "", False),
        ("filterwarnings = error::DeprecationWarning", "", True),
        ("filterwarnings = error:Exception in .*", "", False),
        ("filterwarnings =\n error\n ignore:an error in passing", "", False),
        (f"filterwarnings =\n error\n ignore::{CATEGORY}", "", True),
        ("filterwarnings = error\naddopts = -W ignore", "", True),
        ("addopts = -W error", marked(f"ignore::{CATEGORY}"), True),
        ("", marked("error", "ignore"), False),
        ("max_warnings = 0", "", False),
        ("addopts = --max-warnings=5", "", True),
        ("max_warnings = 0\nfilterwarnings = ignore", "", True),
    ],
)
def test_the_rule_agrees_with_pytest(project, settings, marks, is_lost):
    project.write(
        {"pytest.ini": f"[pytest]\n{settings}\n", "test_a.py": SOURCE.format(marks=marks)}
    )
    assert [code for _, _, code in project.found()] == ["RL106"] * is_lost
    done = subprocess.run(BARE_PYTEST, cwd=project.root, capture_output=True, check=False)
    assert (done.returncode == 0) is is_lost
