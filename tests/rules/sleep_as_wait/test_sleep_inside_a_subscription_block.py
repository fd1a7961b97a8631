"""The count is whatever arrived during the sleep; leaving the block disposes."""
import time

import reactivex


def test_ticks_arrive():
    ticks = []
    with reactivex.interval(0.1).subscribe(ticks.append):
        time.sleep(2)  # expect: sleep-as-wait
    assert len(ticks) > 10
