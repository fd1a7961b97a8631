"""The helper that the thread calls catches its own failure, and counts it."""

import threading

failures = []


def weigh(scale):
    try:
        assert scale.read() == 3
    except Exception as error:
        failures.append(error)


def weigh_in_private(scale):
    with scale.private() as own:
        weigh(own)


def test_thread_whose_helper_records_its_failure_is_left_alone(scale):
    thread = threading.Thread(target=weigh_in_private, args=(scale,))
    thread.start()
    thread.join(5)
    assert failures == []
