import os
import threading
import time


def test_marker_written_in_place_by_a_closure_is_reported(tmp_path):
    marker = tmp_path / "pid"
    def announce():
        with open(marker, "w") as file:  # expect: partial-marker-file
            file.write("1")
    threading.Thread(target=announce).start()
    while not os.path.exists(marker):
        time.sleep(0.01)
    with open(marker) as file:
        assert file.read() == "1"


def test_marker_is_never_read(tmp_path):
    marker = tmp_path / "pid"
    threading.Thread(target=lambda: marker.write_text("1")).start()
    while not marker.exists():
        time.sleep(0.01)


def test_polled_by_a_lambda(tmp_path, wait_until):
    marker = tmp_path / "pid"

    def announce():
        marker.write_text("1")  # expect: partial-marker-file

    threading.Thread(target=announce).start()
    wait_until(lambda: marker.exists())
    assert marker.read_text() == "1"


def test_content_is_polled_for_too(tmp_path, wait_until):
    marker = tmp_path / "pid"

    def announce():
        marker.write_text("1")

    threading.Thread(target=announce).start()
    for _ in range(100):
        if marker.exists():
            if marker.read_text():
                break
    else:
        raise TimeoutError
    assert marker.read_text() == "1"


def test_content_is_polled_for_next(tmp_path):
    marker = tmp_path / "pid"

    def announce():
        marker.write_text("1")

    threading.Thread(target=announce).start()
    while not marker.exists():
        time.sleep(0.01)
    while not marker.read_text():
        time.sleep(0.01)


def wait_for_file(path):
    while not path.exists():
        time.sleep(0.01)


def test_polled_by_a_helper(tmp_path):
    marker = tmp_path / "pid"

    def announce():
        marker.write_text("1")  # expect: partial-marker-file

    threading.Thread(target=announce).start()
    wait_for_file(marker)
    assert marker.read_text() == "1"


def test_writer_is_joined_before_the_read(tmp_path):
    marker = tmp_path / "pid"

    def announce():
        marker.write_text("1")

    writer = threading.Thread(target=announce)
    writer.start()
    wait_for_file(marker)
    writer.join()
    assert marker.read_text() == "1"


def test_writer_is_joined_before_the_poll(tmp_path):
    marker = tmp_path / "pid"

    def announce():
        marker.write_text("1")

    writer = threading.Thread(target=announce)
    writer.start()
    writer.join()
    wait_for_file(marker)
    assert marker.read_text() == "1"
