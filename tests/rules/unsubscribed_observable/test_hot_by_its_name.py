"""What a scheduler makes is hot."""

from reactivex.testing import TestScheduler


def test_marbles_are_laid_out():
    scheduler = TestScheduler()
    scheduler.create_hot_observable()
    scheduler.start()
