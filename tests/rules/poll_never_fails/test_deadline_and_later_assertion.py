import time


def wait_silently(mill):
    deadline = time.monotonic() + 5
    while time.monotonic() < deadline:  # expect: poll-never-fails
        if mill.turning:
            return
        time.sleep(0.01)


def test_poll_in_the_condition(mill):
    deadline = time.monotonic() + 5
    while not mill.turning and time.monotonic() < deadline:  # expect: poll-never-fails
        time.sleep(0.01)


def test_poll_whose_condition_is_asserted_afterwards_is_left_alone(mill):
    for _ in range(50):
        if not mill.sacks:
            break
        time.sleep(0.01)
    assert not mill.sacks


def test_poll_whose_value_is_narrowed_afterwards_is_left_alone(mill):
    for _ in range(50):
        sack = mill.next_sack
        if sack is not None:
            break
        time.sleep(0.01)
    assert sack is not None
    sack.weigh()
