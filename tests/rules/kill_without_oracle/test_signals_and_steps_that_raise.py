import os
import signal
import subprocess


def test_os_kill_with_no_later_check_is_reported(ledger):
    relay = subprocess.Popen(["relay"])
    os.kill(relay.pid, signal.SIGKILL)  # expect: kill-without-oracle
    ledger.recover()


def test_kill_and_restart_with_no_later_check_is_reported(ledger):
    relay = subprocess.Popen(["relay"])
    relay.kill()  # expect: kill-without-oracle
    relay.wait()
    relay = subprocess.Popen(["relay"])
    ledger.post("entry")


def test_recovery_is_checked_by_its_exit_code():
    relay = subprocess.Popen(["relay"])
    relay.kill()
    subprocess.run(["relay", "--once"], check=True)


def test_recovery_raises_on_failure():
    relay = subprocess.Popen(["relay"])
    relay.kill()
    subprocess.check_call(["relay", "--once"])


def test_assertion_in_the_next_round_is_an_oracle(ledger):
    for _ in range(3):
        assert ledger.is_whole()
        relay = subprocess.Popen(["relay"])
        relay.kill()
        ledger.recover()


def test_kill_after_a_timeout(ledger):
    relay = subprocess.Popen(["relay"])
    try:
        relay.wait(5)
    except subprocess.TimeoutExpired:
        relay.kill()
    ledger.post("entry")
