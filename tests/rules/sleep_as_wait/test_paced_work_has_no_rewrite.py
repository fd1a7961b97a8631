import time


def test_a_retry_could_outlast_the_next_beat(kiln):
    kiln.fire(interval=1)
    time.sleep(2.5)  # expect: sleep-as-wait
    assert kiln.beats == 2
