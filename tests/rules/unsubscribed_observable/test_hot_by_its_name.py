"""What a scheduler makes is hot."""

from reactivex.testing import TestScheduler


def test_hot_observable_of_a_scheduler_needs_no_subscriber():
    scheduler = TestScheduler()
    scheduler.create_hot_observable()
    scheduler.start()
