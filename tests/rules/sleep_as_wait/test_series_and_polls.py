"""A sleep between two bursts or after a poll is left alone, and one before a poll is not."""

import time


def test_sleep_between_two_bursts_is_left_alone(door):
    for _ in range(3):
        door.send("knock")
    time.sleep(0.1)
    for _ in range(3):
        door.send("knock")
    assert door.knocks == 6


def test_a_wait_with_a_condition_came_first(door, waits):
    door.push()
    waits.wait_for_condition(lambda: door.is_ajar)
    time.sleep(0.1)
    assert door.state == "open"


def test_a_poll_reads_anew(door):
    door.push()
    time.sleep(1)  # expect: sleep-as-wait
    sensor = door.sensor()
    for _ in range(50):
        angle = sensor.angle()
        if angle == 90:
            break
        time.sleep(0.1)
    assert angle == 90
