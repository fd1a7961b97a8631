"""Nothing is looked at when the sleep ends."""

import time


class Backoff:
    def __next__(self):
        self.count += 1
        return 0.1

    def sleep(self):
        time.sleep(next(self))


def test_backoff_counts():
    backoff = Backoff()
    backoff.sleep()
    assert backoff.count == 1


def test_collector_is_filled_by_a_wait(post, letters):
    post.send("card")
    time.sleep(1)
    taken = []
    taken.append(letters.get(timeout=2))
    assert taken == ["card"]


def test_saving_renews_the_record(archive):
    record = archive.create("tea")
    time.sleep(0.01)
    record.name = str(archive.name)
    record.save()
    assert record.is_renewed
