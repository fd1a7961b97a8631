"""The checks that need the sleep may come after a stop, or after a `finally` block."""

import time

import pytest

anyio = pytest.importorskip("anyio")


def test_sleep_is_reported_if_the_check_follows_a_stop(folder, watcher, events):
    folder.remove("a")
    time.sleep(0.4)  # expect: sleep-as-wait
    watcher.stop()
    assert events == ["removed"]


def test_stopped_after_its_own_step(watcher):
    watcher.pause()
    time.sleep(0.4)  # expect: sleep-as-wait
    watcher.stop()
    assert watcher.state == "stopped"


async def test_sleep_is_reported_if_the_check_follows_a_finally(line):
    frames, write = [], line.write
    line.write = frames.append
    try:
        await anyio.sleep(0.6)  # expect: sleep-as-wait
    finally:
        line.write = write
    assert frames == ["ping"]
