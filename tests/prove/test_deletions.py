from proving import prove, remedies

BEFORE = '''\
import threading
import time

import pytest


def test_with_a_comment_of_its_own():
    pots = sorted("ab")

    # Give the kiln a moment.
    time.sleep(0.05)

    assert pots


def test_above_code_that_the_comment_describes():
    pots = []
    # The kiln is waiting for one pot.
    time.sleep(0.05)  # It is slow.
    pots.append(1)
    assert pots


def test_first_and_last():
    """A docstring."""
    time.sleep(0.05)
    assert pytest

    time.sleep(0.05)


def test_joined_later():
    pots = []
    thread = threading.Timer(0.01, pots.append, [1])
    thread.start()
    time.sleep(0.05)
    thread.join()
    assert pots
'''
AFTER = '''\
import threading

import pytest


def test_with_a_comment_of_its_own():
    pots = sorted("ab")

    assert pots


def test_above_code_that_the_comment_describes():
    pots = []
    # The kiln is waiting for one pot.
    pots.append(1)
    assert pots


def test_first_and_last():
    """A docstring."""
    assert pytest


def test_joined_later():
    pots = []
    thread = threading.Timer(0.01, pots.append, [1])
    thread.start()
    thread.join()
    assert pots
'''


def test_dead_time_goes_with_its_comment_and_its_import_and_line_ends_stay(project):
    project.write({"test_a.py": BEFORE.replace("\n", "\r\n").encode()})
    prove(project, "--fix")
    assert (project.root / "test_a.py").read_bytes() == AFTER.replace("\n", "\r\n").encode()


def test_a_sleep_that_a_test_passes_without_may_still_have_a_purpose(project):
    source = """
        import os, subprocess, sys, threading, time
        import pytest
        from datetime import datetime

        def test_window():
            alarms = []
            time.sleep(0.05)  # quiet window
            assert alarms == []

        def test_ticks():
            stop = threading.Event()
            def tick():
                while not stop.wait(0.01):
                    pass
            threading.Thread(target=tick).start()
            time.sleep(0.2)  # periodic timer
            stop.set()

        def test_process():
            with subprocess.Popen([sys.executable, "-V"]) as child:
                time.sleep(0.05)  # another process takes part
                assert child

        def stamped(pots):
            pots.append(datetime.now())

        def test_stamps():
            pots = []
            stamped(pots)
            time.sleep(0.05)  # reads the time
            assert pots

        def test_file_times(tmp_path):
            bystander = threading.Thread(target=int)
            bystander.start()
            bystander.join()
            (tmp_path / "pot").write_text("raw")
            time.sleep(0.05)  # which the sleep moves on
            (tmp_path / "pot").unlink()
            assert os.path.getmtime(tmp_path)

        def test_order():
            lock, ready = threading.Lock(), threading.Event()
            def queue_up():
                ready.set()
                lock.acquire()
            lock.acquire()
            waiter = threading.Thread(target=queue_up)
            waiter.start()
            ready.wait()
            time.sleep(0.05)  # lets a thread get ahead
            lock.release()
            waiter.join()

        def test_variable():
            pause = 0.05
            time.sleep(pause)  # leave `pause` unused
            assert os

        def test_work_that_is_not_checked():
            def glaze():
                return 1
            timer = threading.Timer(0.1, glaze)
            timer.start()
            time.sleep(0.4)  # no longer runs test_a.py
            timer.join(0)
            timer.cancel()

        def test_no_second_call():
            pots, pending = [], [1]
            def flush():
                pots.extend(pending)
                pending.clear()
            threading.Timer(0.05, flush).start()
            flush()
            time.sleep(0.2)  # may be watching its effect
            assert pots == [1]

        def test_no_second_pot(request):
            pots = request.node.user_properties
            pots.append(1)
            assert len(pots) == 1
            os.stat(".")
            time.sleep(0.05)  # looks like a quiet window
            threading.Timer(1, int).cancel()
            assert len(pots) == 1

        def test_turn():
            time.sleep(0.001)  # too short to cost time
            assert os

        @pytest.fixture(scope="module")
        def shared():
            pots = []
            time.sleep(0.05)  # shared fixture
            return pots

        def test_shared(shared):
            pass
    """
    project.write({"test_a.py": source})
    sleeps = prove(project, "--fix")[1]
    assert list(remedies(sleeps).values()) == ["keep"] * 12
    for reason, sleep in sleeps.items():
        assert reason in sleep["refusals"]["delete"]
        assert sleep["advice"]


def test_a_sleep_that_lets_a_task_end_is_kept(project):
    source = """
        import asyncio
        import unittest

        class Kilns(unittest.IsolatedAsyncioTestCase):
            async def test_releases(self):
                gate = asyncio.Event()
                self.waiter = asyncio.ensure_future(gate.wait())
                gate.set()
                await asyncio.sleep(0.05)  # last turn
    """
    project.write({"test_a.py": source})
    assert "leaves a task unfinished" in prove(project)[1]["last turn"]["refusals"]["delete"]


def test_a_helper_is_not_changed_while_some_of_its_users_are_left_out(project):
    source = """
        import time

        def fired():
            pots = sorted("ab")
            time.sleep(0.05)  # helper
            assert pots
            return pots

        def test_one():
            assert fired()

        def test_two():
            assert fired()
    """
    project.write({"test_a.py": source})
    refusals = prove(project, "--", "-k", "one")[1]["helper"]["refusals"]
    assert refusals["delete"] == "tests that did not run may also reach the sleep"


def test_a_test_is_not_changed_while_a_file_that_inherits_it_is_left_out(project):
    source = """
        import time

        class TestKiln:
            def test_fires(self):
                pots = sorted("ab")
                time.sleep(0.05)  # inherited
                assert pots
    """
    heir = "import test_a\n\nclass TestOven(test_a.TestKiln):\n    pass\n"
    project.write({"test_a.py": source, "test_b.py": heir})
    refusals = prove(project, "test_a.py")[1]["inherited"]["refusals"]
    assert refusals["delete"] == "a file that did not run may inherit the test"


def test_a_test_that_cannot_run_twice_in_one_process_is_still_cured(project):
    source = """
        import time

        runs = []

        def test_once():
            runs.append(1)
            time.sleep(0.05)  # dead
            assert sum(runs) == 1
    """
    project.write({"test_a.py": source})
    assert remedies(prove(project, "--repeat=2")[1]) == {"dead": "delete"}
