import threading

finished = threading.Event()


def hear_the_bell():
    finished.wait(5)  # expect: ignored-wait-result


def test_the_bell_rings(bell):
    bell.ring(finished.set)
    hear_the_bell()
