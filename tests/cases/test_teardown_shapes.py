import asyncio
import gc
import os
import signal
import subprocess
import threading
import time
import weakref


async def test_cancel_is_not_joined(job):
    task = asyncio.create_task(job.run())
    ref = weakref.ref(job)
    task.cancel()
    del job
    gc.collect()  # expect: collect-before-teardown
    assert ref() is None


def test_own_variable_keeps_it_alive(make, registry):
    job = make()
    registry.hold(job)
    ref = weakref.ref(job)
    gc.collect()  # expect: collect-before-teardown
    assert ref() is not None


def test_dispose_is_synchronous(make):
    job = make()
    ref = weakref.ref(job)
    job.subscription.dispose()
    del job
    gc.collect()
    assert ref() is None


def test_marker_by_closure(tmp_path):
    marker = tmp_path / "pid"
    def announce():
        with open(marker, "w") as file:  # expect: partial-marker-file
            file.write("1")
    threading.Thread(target=announce).start()
    while not os.path.exists(marker):
        time.sleep(0.01)
    with open(marker) as file:
        assert file.read() == "1"


def test_marker_is_never_read(tmp_path):
    marker = tmp_path / "pid"
    threading.Thread(target=lambda: marker.write_text("1")).start()
    while not marker.exists():
        time.sleep(0.01)


def test_kill_by_signal(ledger):
    relay = subprocess.Popen(["relay"])
    os.kill(relay.pid, signal.SIGKILL)  # expect: kill-without-oracle
    ledger.recover()


def test_kill_then_restart(ledger):
    relay = subprocess.Popen(["relay"])
    relay.kill()  # expect: kill-without-oracle
    relay.wait()
    relay = subprocess.Popen(["relay"])
    ledger.post("entry")
