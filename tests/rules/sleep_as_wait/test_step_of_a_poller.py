"""A sleep in what a poller calls is one of its rounds."""

import time

import backoff


@backoff.on_exception(backoff.expo, AssertionError)
def see_it_hot(kiln):
    time.sleep(0.1)
    assert kiln.hot


def test_sleep_in_a_helper_that_is_retried_is_left_alone(kiln):
    see_it_hot(kiln)
