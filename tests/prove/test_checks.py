"""`prove --checks`. A comment marks each line that must be reported, with its code."""

import ast
import re
from types import SimpleNamespace

import pytest
from proving import contents, findings, marked_line, write
from shared_runs import new_project, without_plugins
from support import REPOSITORY

from reactlint.config.layout import Layouts
from reactlint.config.project import Project
from reactlint.config.settings import Options
from reactlint.prove.checks.sites import Points
from reactlint.syntax.outline import read_module

IMPORTS = """
import asyncio, contextlib, multiprocessing, threading
from unittest import mock
from depot import notify, notify_quietly
"""
DEPOT = """
def notify(listener, *events):
    for event in events:
        listener(event)

def notify_quietly(listener, event):
    try:
        listener(event)
    except Exception:  # swallows
        pass
"""
NEVER_RAN = """
def assert_positive(number):
    assert number > 0

def test_empty_loop():
    for event in []:
        assert event.kind  # RL602
        assert event.time

def test_helper_in_an_empty_loop():
    for number in ():
        assert_positive(number)  # RL602

def test_uncalled_callback():
    def listener(event):
        if event:
            assert event == 1  # RL602
    notify(listener)

class Listeners(unittest.TestCase):
    def test_uncalled_lambda(self):
        notify(lambda event: self.assertEqual(event, 1))  # RL602

def test_after_the_raising_call():
    with pytest.raises(ValueError):
        number = int("x")
        assert number == 1  # RL602

def test_after_a_raising_method_named_like_a_skip():
    player = mock.Mock(**{"skip.side_effect": KeyError})
    with pytest.raises(KeyError):
        player.skip()
        assert player.track  # RL602

def test_after_an_ignored_error():
    try:
        number = int("x")
        assert number == 1  # RL602
    except Exception:
        pass

@pytest.mark.asyncio
async def test_cancelled_task():
    async def watch():
        await asyncio.Event().wait()
        mock.Mock().assert_called()  # RL602
    task = asyncio.ensure_future(watch())
    await asyncio.sleep(0)
    task.cancel()
"""
UNREACHED_BY_DESIGN = """
@pytest.mark.parametrize("events", [[], [1]])
def test_another_parameter(events):
    for event in events:
        assert event

@pytest.mark.parametrize("events", [[], pytest.param([1], marks=pytest.mark.skip)])
def test_a_skipped_parameter(events):
    for event in events:
        assert event

def test_guard():
    try:
        int("x")
        pytest.fail("no error")
    except ValueError as error:
        assert "x" in str(error)

def test_branch():
    if sys.platform == "sunos5":
        for name in os.listdir():
            assert name

def test_function_for_another_platform():
    def check_the_registry():
        assert os.environ["APPDATA"]
    if sys.platform == "sunos5":
        notify(check_the_registry)

class Platforms(unittest.TestCase):
    def test_skipped_subtest(self):
        with self.subTest():
            self.skipTest("another platform")
            self.assertTrue(os.sep)
        with self.subTest():
            raise unittest.SkipTest("another platform")
            self.assertTrue(os.sep)

def test_early_return():
    if sys.platform != "sunos5":
        return
    assert os.sep == "/"

def test_continue():
    for number in [1]:
        if number:
            continue
        assert number == 0

def test_optional_import():
    try:
        import missing
        assert missing.VERSION
    except ImportError:
        pass

def test_callback_that_must_not_be_called():
    errors = []
    def on_error(error):
        assert error == 1
        errors.append(error)
    notify(on_error)
    assert not errors

def test_child_process():
    def child():
        assert os.getpid()
        os._exit(7)
    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join()
    assert process.exitcode == 7
"""
CANNOT_FAIL = """
@contextlib.contextmanager
def disconnecting():
    try:
        yield
    finally:
        raise ConnectionError

def test_replaced_by_another_error():
    try:
        with disconnecting():
            assert os.sep  # RL603
    except ConnectionError:
        pass

def test_fake_under_raises():
    def listener(event):
        assert event == 1  # RL603
        raise OSError
    with pytest.raises(Exception):
        notify(listener, 1)

class Fakes(unittest.TestCase):
    def test_fake_under_assert_raises(self):
        def listener(event):
            assert event == 1  # RL603
            raise OSError
        with self.assertRaises(Exception):
            notify(listener, 1)

def test_swallowed_by_the_product():
    def listener(event):
        assert event == 2  # RL603
        mock.Mock().assert_not_called()  # RL603
    notify_quietly(listener, 2)

def test_pytests_own_failure_gets_through():
    def listener(event):
        with pytest.raises(ValueError):
            int(event)
    notify_quietly(listener, "x")

def test_swallowed_by_the_test():
    with contextlib.suppress(Exception):
        assert os.sep  # RL603

def test_lost_in_a_thread():
    def work():
        assert os.sep  # RL603
    thread = threading.Thread(target=work)
    thread.start()
    thread.join()

@pytest.mark.asyncio
async def test_lost_in_a_task():
    async def work():
        assert os.sep  # RL603
    await asyncio.wait([asyncio.ensure_future(work())])

class Listeners(unittest.TestCase):
    def test_lambda(self):
        notify_quietly(lambda event: self.assertEqual(event, 1), 1)  # RL603
"""
CAN_FAIL = """
def assert_parses(text):
    assert int(text)

class Helpers(unittest.TestCase):
    def test_a_helper_is_the_raising_step(self):
        with self.assertRaises(Exception):
            assert_parses("x")

def test_propagates():
    def listener(event):
        assert event
    notify(listener, 1)

@pytest.mark.parametrize("send", [notify_quietly, notify])
def test_fails_under_one_parameter(send):
    def listener(event):
        assert event
    send(listener, 1)

def test_hangs_when_it_fails():
    done = threading.Event()
    def listener(event):
        assert event
        done.set()
    notify_quietly(listener, 1)
    done.wait()

def test_expected_to_fail():
    with pytest.raises(AssertionError):
        mock.Mock().assert_called()

def test_either_or():
    try:
        assert os.sep == "/"
    except AssertionError:
        assert os.sep

def test_retried_and_then_checked():
    for _ in range(3):
        try:
            assert os.sep
            break
        except AssertionError:
            pass
    assert os.sep
"""


SOURCES = {
    "test_never_ran.py": NEVER_RAN,
    "test_unreached_by_design.py": UNREACHED_BY_DESIGN,
    "test_cannot_fail.py": CANNOT_FAIL,
    "test_can_fail.py": CAN_FAIL,
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    project = new_project(tmp_path_factory)
    files = {name: IMPORTS + source for name, source in SOURCES.items()}
    write(project, {"depot.py": DEPOT, **files})
    before = contents(project)
    with without_plugins():
        done, found = findings(project, "--checks", "--", "-p", "pytest_asyncio.plugin")
    return SimpleNamespace(project=project, before=before, done=done, found=found)


@pytest.mark.parametrize("name", SOURCES)
def test_exactly_the_marked_checks_are_reported(run, name):
    lines = enumerate(run.project.read(name).splitlines(), 1)
    marked = [
        (number, mark[1]) for number, line in lines if (mark := re.search(r"# (RL\d+)", line))
    ]
    found = [finding for finding in run.found if finding["path"] == name]
    assert [(finding["line"], finding["code"]) for finding in found] == marked


def test_every_test_is_judged_and_no_file_changes(run):
    assert (run.done.returncode, "note:" in run.done.stderr) == (1, False)
    assert contents(run.project) == run.before


def test_the_line_that_swallowed_the_failure_is_shown(run):
    finding = next(found for found in run.found if found["node_id"].endswith("by_the_product"))
    [swallower] = finding["related"]
    line = marked_line(run.project, "swallows", "depot.py")
    assert (swallower["path"], swallower["line"]) == ("depot.py", line)


@pytest.mark.parametrize(
    ("test", "swallower", "advice"),
    [
        ("test_replaced_by_another_error", "with disconnecting():", "move the check out"),
        ("test_fake_under_assert_raises", None, "record the values"),
        ("test_fake_under_raises", "with pytest.raises(Exception):", "catch only the error"),
        ("test_after_the_raising_call", 'number = int("x")', "a call that raises has no result"),
    ],
)
def test_the_cause_and_the_advice_fit_the_check(run, test, swallower, advice):
    [finding] = [found for found in run.found if found["node_id"].endswith(test)]
    lines = run.project.read(finding["path"]).splitlines()
    related = [lines[place["line"] - 1].strip() for place in finding["related"]]
    assert related == ([swallower] if swallower else [])
    assert finding["help"].startswith(advice)


@pytest.mark.parametrize("arguments", [["test_a.py::test_a[0]"], ["--", "-k", "0"]])
def test_a_check_may_run_under_a_parameter_that_was_not_selected(project, arguments):
    source = (
        "@pytest.mark.parametrize('n', [0, 1])\ndef test_a(n):\n    for _ in range(n): assert n"
    )
    write(project, {"test_a.py": source})
    done, found = findings(project, "--checks", *arguments)
    assert (done.returncode, found) == (0, [])


def test_a_test_may_import_a_module_while_it_forbids_file_system_calls(project):
    source = """
def test_a(monkeypatch):
    with monkeypatch.context() as patch:
        for name in ("os.stat", "os.lstat", "os.path.abspath"):
            patch.setattr(name, None)
        import depot
    for parcel in depot.parcels:
        assert parcel
"""
    write(project, {"test_a.py": source, "depot.py": "parcels = []"})
    _, found = findings(project, "--checks")
    assert [finding["code"] for finding in found] == ["RL602"]


def test_instrumented_source_compiles_and_keeps_its_lines():
    layouts, instrumented = Layouts(Options(environment=False)), 0
    for path in sorted((REPOSITORY / "tests" / "rules").rglob("test_*.py"))[::3]:
        text = path.read_text(encoding="utf-8")
        try:
            ast.parse(text)
        except SyntaxError:
            continue
        module = read_module(str(path), text, Project(layouts.of(str(path))))
        for source in Points([module]).sources.values():
            ast.parse(source, path)
            assert source.count("\n") == module.text.count("\n")
            instrumented += 1
    assert instrumented > 20
