import sys

import pytest
from proving import PYTHON, contents, prove, remedies, run_pytest, write

pytestmark = pytest.mark.skipif(sys.executable != PYTHON, reason="a retry imports reactlint")

# An oven is ready after a sleep or at the second look, whatever the speed of the machine.
OVEN = """
class Oven(Kiln):
    looks = 0

    def __getattr__(self, name):
        self.looks += 1
        return self.hot or self.looks > 1

    def stop(self):
        self.ready = self.ready

"""
READY = """
def test_ready():
    oven = Oven()
    time.sleep(0.01)  # plain
    assert oven.ready
"""
MORE = """
def test_needs_the_time_too():
    first = Oven()
    time.sleep(0.01)  # first
    assert first.ready
    second = Oven()
    time.sleep(0.01)  # second
    assert second.ready
    second.stop()
    os.stat("." if second.age >= 0.01 else "cold")

def heated(interval=1):
    oven = Oven()
    time.sleep(0.01)  # helper
    assert oven.ready

def test_helper():
    heated()

def test_stopped():
    oven = Oven()
    time.sleep(0.01)  # before a stop
    oven.stop()
    assert oven.ready
"""
WAIT_UNTIL = """
def wait_until(ready, timeout=5):
    end = time.monotonic() + timeout
    while time.monotonic() < end:
        if ready():
            return
        time.sleep(0.001)
    raise TimeoutError
"""
VENDORED = '[tool.reactlint]\nwait-helpers = "tests.waits"\n'


def test_only_the_retries_with_which_the_tests_pass_are_written(project):
    write(project, {"test_oven.py": OVEN + READY + MORE})
    done, sleeps = prove(project, "--fix")
    cured = {name for name, sleep in sleeps.items() if sleep["fixed"]}
    assert cured == {"plain", "first", "helper", "before a stop"}
    assert {remedies(sleeps)[name] for name in cured} == {"retry"}
    assert "then fails: FileNotFoundError" in sleeps["second"]["refusals"]["retry"]
    text = project.read("test_oven.py")
    assert ".wait()  # before a stop\n    oven.stop()\n    assert oven.ready\n" in text
    assert text.count("import until") == 1
    assert "the cures need reactlint; add it" in done.stderr
    assert done.returncode == 1
    assert "4 passed" in run_pytest(project)


def test_a_wait_for_the_first_item_leaves_the_assertions_that_examine_it(project):
    source = """
        import threading
        import time


        def test_delivers():
            seen = []
            threading.Timer(0.05, seen.append, ["ab"]).start()
            time.sleep(0.5)
            assert seen, "nothing came"
            first = seen[0]
            assert first == "ab"
    """
    project.write({"test_a.py": source})
    prove(project, "--fix")
    cured = project.read("test_a.py")
    assert cured.startswith("\nimport threading\n\nfrom reactlint.testing import until\n\n\n")
    assert '    until(lambda: bool(seen)).wait()\n    assert seen, "nothing came"\n' in cured


def test_an_assertion_that_was_seen_to_fail_is_retried_whatever_it_seems_to_expect(project):
    source = """
        import threading
        import time


        class Job:
            token = None


        def test_starts():
            job = Job()
            threading.Timer(0.05, setattr, [job, "token", []]).start()
            time.sleep(0.5)  # not None
            assert job.token is not None
            assert not job.token
            setattr(job, "token", None)
    """
    project.write({"test_a.py": source})
    assert remedies(prove(project)[1]) == {"not None": "retry"}


def test_a_retry_ignores_a_missing_attribute_only_if_it_may_be_missing(project):
    source = """
        import threading
        import time
        from types import SimpleNamespace


        def test_present():
            site = SimpleNamespace(**{"kiln": SimpleNamespace(hot=False)})
            threading.Timer(0.1, lambda: vars(site)["kiln"].__init__(hot=True)).start()
            time.sleep(0.5)
            assert site.kiln.hot


        def test_missing():
            yard = SimpleNamespace()
            threading.Timer(0.1, lambda: yard.__init__(**{"oven": SimpleNamespace(hot=1)})).start()
            time.sleep(0.5)
            assert yard.oven.hot
    """
    project.write({"test_a.py": source})
    prove(project, "--fix")
    assert "until(lambda: bool(site.kiln.hot)).wait()" in project.read("test_a.py")
    assert "until(lambda: bool(yard.oven.hot), ignoring=AttributeError)" in project.read(
        "test_a.py"
    )


def test_each_refusal_has_its_own_reason(project):
    source = """
        import queue

        def test_held_before():
            kiln, errors = Kiln(), []
            time.sleep(0.01)  # expect no change
            assert errors == []
            os.stat("." if kiln.hot else "cold")

        def test_consuming_read():
            kiln, pots = Kiln(), queue.Queue()
            pots.put(kiln)
            time.sleep(0.01)  # not known to be safe to repeat
            assert pots.get_nowait().hot

        def test_race():
            kiln = Kiln()
            time.sleep(0.01)  # cannot end a race
            assert kiln.hot and not kiln.cracked

        def test_fails_further_on():
            kiln, pots = Kiln(), [1]
            time.sleep(0.01)  # not in the assertions after it
            assert pots
            os.stat("." if kiln.hot else "cold")
    """
    write(project, {"test_a.py": source})
    sleeps = prove(project, "--fix")[1]
    assert list(remedies(sleeps).values()) == ["keep"] * 4
    for reason, sleep in sleeps.items():
        assert reason in sleep["refusals"]["retry"]


def test_no_retry_is_written_that_would_pass_on_leftovers_or_on_a_wrong_timer(project):
    source = """
        import threading
        import time

        fired = []


        def test_never_resets():
            threading.Timer(0.1, fired.append, [1]).start()
            time.sleep(0.3)  # leftover state
            assert fired


        def test_length_of_a_timer():
            ends = []
            start = time.monotonic()
            threading.Timer(0.1, lambda: ends.append(time.monotonic())).start()
            time.sleep(0.3)  # its upper bound
            assert ends
            assert ends[0] - start > 0.08


        class Lease:
            def __init__(self):
                self.end = time.monotonic() + 0.2

            @property
            def is_over(self):
                return time.monotonic() > self.end


        def test_lease():
            lease = Lease()
            time.sleep(0.25)  # not for work
            assert lease.is_over
    """
    project.write({"test_a.py": source})
    sleeps = prove(project)[1]
    assert list(remedies(sleeps).values()) == ["keep"] * 3
    for reason, sleep in sleeps.items():
        assert reason in sleep["refusals"]["retry"]


def test_a_retry_must_survive_a_late_thread(project):
    source = """
        import threading

        def test_two_threads():
            oven, up = Oven(), threading.Event()
            threading.Thread(target=up.set).start()
            time.sleep(0.2)  # both
            assert oven.ready
            os.stat("." if up.wait(0.15) else "down")
            threading.Event().wait(0.2)
    """
    write(project, {"oven.py": OVEN, "test_a.py": source.replace("import threading", "import threading; from oven import Oven")})  # fmt: skip
    sleep = prove(project, "--fix")[1]["both"]
    assert not sleep["fixed"]
    assert "then fails" in sleep["refusals"]["retry"]


def test_a_diff_writes_nothing(project):
    write(project, {"test_oven.py": OVEN + READY, "requirements.txt": "reactlint\n"})
    before = contents(project)
    done = project.call("prove", "--diff", "--repeat=1")
    assert done.stdout.startswith("--- a/test_oven.py\n")
    assert "\n-    time.sleep(0.01)" in done.stdout
    assert "remedy: retry\n" in done.stderr
    assert "the cures need" not in done.stderr
    assert contents(project) == before


def test_only_the_projects_own_helper_is_used_if_reactlints_cannot_be_imported(project):
    own = OVEN + WAIT_UNTIL + READY.replace("plain", "own")
    files = {"tests/test_oven.py": OVEN + READY, "tests/test_own.py": own}
    write(project, {"pyproject.toml": VENDORED, **files})
    assert project.call("vendor", "tests/waits").returncode == 0
    sleeps = prove(project, "--fix")[1]
    assert remedies(sleeps) == {"plain": "keep", "own": "retry"}
    assert "cannot import tests.waits" in sleeps["plain"]["refusals"]["retry"]
    assert "wait_until(lambda: oven.ready)" in project.read("tests/test_own.py")
