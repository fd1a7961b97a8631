import threading

import pytest


def serve(port):
    assert port.receive() == b"hello"
    port.send(b"welcome")


class Tap:
    def emit(self):
        assert self.is_subscribed


@pytest.fixture
def server(port):
    thread = threading.Thread(target=serve, args=[port])  # expect: unobserved-task
    thread.start()
    yield
    thread.join()


def serve_once(port):
    thread = threading.Thread(target=serve, args=[port])  # expect: unobserved-task
    thread.start()
    thread.join()


def test_precondition_in_a_fake_is_left_alone():
    tap = Tap()

    def pump():
        tap.emit()

    threading.Thread(target=pump).start()
