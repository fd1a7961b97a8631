import subprocess
import time


def test_poll_notices_a_failed_recovery(ledger):
    relay = subprocess.Popen(["relay"])
    relay.kill()
    ledger.recover()
    while not ledger.is_whole():
        time.sleep(0.1)


def test_output_is_only_logged(tmp_path):
    relay = subprocess.Popen(["relay"])
    relay.terminate()
    relay.wait(5)
    print(len((tmp_path / "log").read_text()))


def test_check_in_the_other_branch_does_not_run(ledger, crashes):
    relay = subprocess.Popen(["relay"])
    if crashes:
        relay.kill()  # expect: kill-without-oracle
        ledger.recover()
    else:
        assert ledger.is_whole()
