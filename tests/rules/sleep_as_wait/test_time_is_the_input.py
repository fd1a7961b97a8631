"""Where the test has set an expiry and started nothing, a slow machine only helps the sleep."""

import threading
import time



def test_sleep_that_outlasts_a_term_set_before_it_is_left_alone(booth):
    booth.issue("t1", ttl=0.05)
    booth.renew("t1")
    time.sleep(0.1)
    assert booth.holder("t1") == "ann"


def test_sleep_that_outlasts_an_age_named_after_it_is_left_alone(booth):
    booth.issue("t1")
    time.sleep(0.1)
    taken = booth.take(min_idle_time=50)
    assert taken == ["t1"]


def test_sleep_for_a_started_thread_is_reported_despite_the_expiry(booth, swept):
    booth.issue("t1", ttl=0.05)
    threading.Thread(target=booth.sweep).start()
    time.sleep(0.1)  # expect: sleep-as-wait
    assert swept == ["t1"]


def test_job_is_cancelled_wherever_it_is(pool):
    job = pool.submit(print)
    time.sleep(0.1)  # expect: sleep-as-wait
    job.cancel()
    assert job.cancelled()


def test_a_save_is_stamped_later(ledger):
    first_time = ledger.saved_at()
    time.sleep(1)
    assert ledger.save() == "done"
    second_time = ledger.saved_at()
    assert first_time < second_time


def test_a_refused_request_is_allowed_later(turnstile):
    assert turnstile.try_acquire(3) is False
    time.sleep(0.06)
    assert turnstile.try_acquire(3) is True


def test_a_worker_has_to_let_go_first(turnstile, worker):
    worker.start()
    assert turnstile.try_acquire(3) is False
    time.sleep(0.06)  # expect: sleep-as-wait
    assert turnstile.try_acquire(3) is True


def test_a_key_names_the_age(config, gate):
    config["ticket_max_age"] = 1
    first = gate.ticket()
    time.sleep(2)
    assert gate.ticket_count == first.number + 1
