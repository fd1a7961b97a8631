import os
import signal
import subprocess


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
