from testutil import Timer


def test_waits_its_time(gate):
    with Timer() as timer:
        gate.hold(0.5)
    assert timer.interval >= 0.5
    assert timer.interval < 0.6  # expect: wall-clock-assertion
