"""Chance and what earlier runs leave behind must not be mistaken for the effect of a sleep."""

import pytest
from proving import NEEDED, SPARE, UNJUDGED, prove, verdicts, write
from shared_runs import new_project, without_plugins

UNSTEADY = """
def test_fails_every_other_time():
    time.sleep(0.01)  # alternating
    assert turn("a") % 2

def test_passes_only_once():
    time.sleep(0.01)  # worn out
    assert turn("b") == 1

mess = []

def test_leaves_a_mess_when_it_fails():
    kiln = Kiln()
    mess.append(1)
    time.sleep(0.01)  # culprit
    assert kiln.hot
    mess.clear()

def test_suffers_from_it():
    time.sleep(0.01)  # victim
    assert not mess

def test_leaves_a_mess_too():
    test_leaves_a_mess_when_it_fails()
"""
NARROW_RACE = """
def test_two_firings():
    first = Kiln()
    time.sleep(0.01)  # narrow
    is_hot = first.hot or turn("luck") > 2
    second = Kiln()
    time.sleep(0.01)  # wide
    is_hot &= second.hot
    time.sleep(0.01)  # idle
    assert is_hot
"""
NEEDED_TOGETHER = """
def test_two_firings():
    first = Kiln()
    time.sleep(0.01)  # either
    time.sleep(0.01)  # or
    is_hot, second = first.hot, Kiln()
    time.sleep(0.01)  # needed
    assert is_hot and second.hot
"""
RUNS_ONCE = """
import tempfile

FOLDER, fired = tempfile.mkdtemp(dir="."), []

def test_passes_by_what_it_left():
    os.listdir(FOLDER)
    kiln = Kiln()
    time.sleep(0.01)  # leaves
    fired.append(kiln.hot)
    assert any(fired)

def test_uses_up_the_folder():
    os.rmdir(FOLDER)
    kiln = Kiln()
    time.sleep(0.01)  # uses up
    assert kiln.hot
"""
SOURCES = {
    "test_unsteady.py": UNSTEADY,
    "test_narrow.py": NARROW_RACE,
    "test_together.py": NEEDED_TOGETHER,
    "test_once.py": RUNS_ONCE,
}


@pytest.fixture(scope="module")
def sleeps_in(tmp_path_factory):
    """Return the sleeps of each file by their comments, from one run."""
    project = new_project(tmp_path_factory)
    write(project, SOURCES)
    with without_plugins():
        _, sleeps = prove(project)
    return {
        file: {name: sleep for name, sleep in sleeps.items() if sleep["path"] == file}
        for file in SOURCES
    }


def test_flaky_and_order_dependent_tests_get_no_verdict(sleeps_in):
    assert verdicts(sleeps_in["test_unsteady.py"]) == {
        "alternating": UNJUDGED, "worn out": UNJUDGED, "victim": UNJUDGED, "culprit": NEEDED,
    }  # fmt: skip


def test_a_narrow_race_costs_only_its_own_sleep_a_verdict(sleeps_in):
    sleeps = sleeps_in["test_narrow.py"]
    assert verdicts(sleeps) == {"narrow": UNJUDGED, "wide": NEEDED, "idle": SPARE}
    assert sleeps["narrow"]["detail"].startswith("with the sleep removed, it fails only at times")


def test_sleeps_that_are_needed_between_them_say_so_beside_one_that_is_needed_alone(sleeps_in):
    sleeps = sleeps_in["test_together.py"]
    assert verdicts(sleeps) == {"either": SPARE, "or": SPARE, "needed": NEEDED}
    assert "fails if its other sleeps are removed too" in sleeps["or"]["note"]


def test_a_test_that_cannot_run_twice_in_a_process_is_still_judged(sleeps_in):
    assert verdicts(sleeps_in["test_once.py"]) == {"leaves": NEEDED, "uses up": NEEDED}


def test_after_two_answers_a_test_must_pass_more_often(project):
    # Without further passes, the tenth start would be the last.
    source = NARROW_RACE + "    assert START < 12\nSTART = turn('starts')\n"
    write(project, {"test_a.py": source})
    _, sleeps = prove(project)
    assert set(verdicts(sleeps).values()) == {UNJUDGED}
    assert sleeps["wide"]["detail"].startswith("it also fails as it is")
