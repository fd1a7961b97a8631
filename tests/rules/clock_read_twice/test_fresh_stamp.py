"""A stamp that was taken a moment ago may equal the next read; a due date is far from it."""

import time


def test_fresh_stamp_may_equal_now_but_a_due_date_cannot(ledger):
    entry = ledger.add("tea")
    assert entry.created < time.time()  # expect: clock-read-twice
    assert entry.due > time.time()
