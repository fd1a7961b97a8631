"""A stamp that was taken a moment ago may equal the next read; a due date is far from it."""

import time


def test_entry_is_older_than_now(ledger):
    entry = ledger.add("tea")
    assert entry.created < time.time()  # expect: clock-read-twice
    assert entry.due > time.time()
