"""A fake's own sleep is left alone, and a test's sleep before a timed read is not."""

import time


class Backoff:
    def __next__(self):
        self.count += 1
        return 0.1

    def sleep(self):
        time.sleep(next(self))


def test_sleep_method_of_a_fake_is_left_alone():
    backoff = Backoff()
    backoff.sleep()
    assert backoff.count == 1


def test_collector_is_filled_by_a_wait(post, letters):
    post.send("card")
    time.sleep(1)  # expect: sleep-as-wait
    taken = []
    taken.append(letters.get(timeout=2))
    assert taken == ["card"]
