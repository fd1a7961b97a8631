import os
import threading
import time


def test_marker_by_closure(tmp_path):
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
