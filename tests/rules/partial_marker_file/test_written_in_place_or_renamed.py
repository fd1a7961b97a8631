import multiprocessing
import os
import time
from pathlib import Path


def announce_in_place(marker: Path):
    marker.write_text("8125")  # expect: partial-marker-file


def announce_by_rename(marker: Path):
    draft = marker.with_suffix(".tmp")
    draft.write_text("8125")
    os.replace(draft, marker)


def test_marker_written_in_place_by_a_process_is_reported(tmp_path):
    marker = tmp_path / "port"
    multiprocessing.Process(target=announce_in_place, args=(marker,)).start()
    while not marker.exists():
        time.sleep(0.01)
    assert marker.read_text() == "8125"


def test_marker_renamed_into_place_is_left_alone(tmp_path):
    marker = tmp_path / "port"
    multiprocessing.Process(target=announce_by_rename, args=(marker,)).start()
    while not marker.exists():
        time.sleep(0.01)
    assert marker.read_text() == "8125"
