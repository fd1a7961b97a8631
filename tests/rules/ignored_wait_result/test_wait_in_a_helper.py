import threading

finished = threading.Event()


def hear_the_bell():
    finished.wait(5)  # expect: ignored-wait-result


def test_result_of_a_wait_in_a_helper_is_dropped(bell):
    bell.ring(finished.set)
    hear_the_bell()
