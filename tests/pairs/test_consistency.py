import gc
import os
import subprocess
import sys
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

from shop import Index, SlowTill, stocked_index


class TestRL401:
    def test_fails_wrongly(self):
        index = Index()
        index.put("a", 1)
        assert index.find("a") == [1]

    def test_advised_passes(self):
        index = Index()
        index.put("a", 1)
        index.settle()
        assert index.find("a") == [1]


class TestRL402:
    def test_fails_wrongly(self):
        rows = stocked_index().find(key="a")
        assert rows[0] == 1

    def test_advised_passes(self):
        assert stocked_index().read("a") == 1


class TestRL403:
    def test_fails_wrongly(self):
        index, events = Index(), []
        index.changes().subscribe(events.append)
        index.put("a", 1)
        assert len(events) == 1

    def test_advised_passes(self):
        index, events = Index(), []
        index.changes().subscribe(events.append)
        index.put("a", 1)
        assert "a" in events


class TestRL404:
    def test_fails_wrongly(self):
        till, pool = SlowTill(), ThreadPoolExecutor()
        ref = weakref.ref(till)
        pool.submit(till.hold)
        pool.shutdown(wait=False)
        del till
        gc.collect()
        assert ref() is None

    def test_advised_passes(self):
        till, pool = SlowTill(), ThreadPoolExecutor()
        ref = weakref.ref(till)
        pool.submit(till.hold)
        pool.shutdown(wait=True)
        del till
        gc.collect()
        assert ref() is None


class TestRL405:
    def test_fails_wrongly(self, tmp_path):
        marker, looked = tmp_path / "port", threading.Event()
        def announce():
            with open(marker, "w") as file:
                looked.wait(5)
                file.write("8125")
        threading.Thread(target=announce).start()
        for _ in range(5000):
            if marker.exists():
                break
            time.sleep(0.001)
        port = marker.read_text()
        looked.set()
        assert port == "8125"

    def test_advised_passes(self, tmp_path):
        marker, draft = tmp_path / "port", tmp_path / "draft"
        def announce():
            with open(draft, "w") as file:
                SlowTill().hold()
                file.write("8125")
            os.replace(draft, marker)
        threading.Thread(target=announce).start()
        for _ in range(5000):
            if marker.exists():
                break
            time.sleep(0.001)
        assert marker.read_text() == "8125"


RELAY = [sys.executable, "-c", "input()"]
BROKEN_RECOVERY = [sys.executable, "-c", "pass"]


class TestRL406:
    def test_passes_wrongly(self):
        relay = subprocess.Popen(RELAY, stdin=subprocess.PIPE)
        relay.kill()
        relay.communicate()
        subprocess.run(BROKEN_RECOVERY, capture_output=True)

    def test_advised_fails(self):
        relay = subprocess.Popen(RELAY, stdin=subprocess.PIPE)
        relay.kill()
        relay.communicate()
        assert subprocess.run(BROKEN_RECOVERY, capture_output=True).stdout == b"recovered"
