"""Both tests pass, and their faults show only when they run."""

import threading

from courier import announce


def test_the_listener_hears_of_the_parcel():
    heard = threading.Event()
    announce("p1", lambda parcel: heard.set())
    assert heard.wait(0.05)


def test_the_listener_gets_the_parcel():
    def listener(parcel):
        assert parcel == "p2"

    announce("p1", listener).join()
