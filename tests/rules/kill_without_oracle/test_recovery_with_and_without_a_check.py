import subprocess


def test_recovery_that_is_not_checked_is_reported(ledger):
    relay = subprocess.Popen(["relay"])
    ledger.post("entry")
    relay.kill()  # expect: kill-without-oracle
    subprocess.run(["relay", "--once"])


def test_recovery_that_is_checked_is_left_alone(ledger):
    relay = subprocess.Popen(["relay"])
    ledger.post("entry")
    relay.kill()
    relay.wait(5)
    subprocess.run(["relay", "--once"], check=True)
    assert ledger.deliveries("entry") == 1


def test_kill_is_only_cleanup(ledger):
    relay = subprocess.Popen(["relay"])
    assert ledger.post("entry")
    relay.kill()
