import time

import tenacity


def test_a_loop_variable_makes_no_poll(kiln):
    for attempt in kiln.shelves:
        kiln.fire(attempt)
        time.sleep(0.5)  # expect: sleep-as-wait
        assert kiln.hot


def test_a_stored_retry_policy_makes_a_poll(kiln):
    kiln.fire()
    policy = tenacity.Retrying(stop=tenacity.stop_after_attempt(5))
    for each in policy:
        with each:
            time.sleep(0.5)
            assert kiln.hot
