"""The count is whatever arrived during the sleep; leaving the block disposes."""
import time

import reactivex


def test_sleep_that_collects_items_inside_the_block_is_reported():
    ticks = []
    with reactivex.interval(0.1).subscribe(ticks.append):
        time.sleep(2)  # expect: sleep-as-wait
    assert len(ticks) > 10
