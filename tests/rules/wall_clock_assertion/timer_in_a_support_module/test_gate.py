from testutil import Timer


def test_narrow_window_on_an_imported_timer_is_reported(gate):
    with Timer() as timer:
        gate.hold(0.5)
    assert timer.interval >= 0.5
    assert timer.interval < 0.6  # expect: wall-clock-assertion
