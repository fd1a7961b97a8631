"""The same assertion expects a change or none, depending on what the test did before the sleep."""

import queue
import time


def test_flag_was_just_cleared(board):
    board.post({"open": False})
    time.sleep(0.1)  # expect: sleep-as-wait
    shown = board.read()
    assert shown["open"] is False


def test_flag_was_never_set(board):
    board.post({"title": "sale"})
    time.sleep(0.1)
    assert board.read()["open"] is False


def test_count_falls_after_a_close(server, client):
    client.close()
    time.sleep(0.1)  # expect: sleep-as-wait
    assert server.connections == 0


def test_nothing_is_recorded_after_a_close(client):
    seen = []
    client.on_data(seen.append)
    client.close()
    time.sleep(0.1)
    assert seen == []


def test_sleep_for_a_queue_to_fill_is_reported(courier):
    tray = queue.Queue()
    courier.deliver_to(tray)
    time.sleep(0.1)  # expect: sleep-as-wait
    assert tray.empty() is False


def test_assertion_in_a_branch_that_returned(kiln):
    if kiln.is_electric:
        assert kiln.hot
        return
    kiln.fire()
    time.sleep(0.1)  # expect: sleep-as-wait
    assert kiln.hot


def test_counts_stay_after_a_join(oven, baker):
    baker.join()
    time.sleep(0.1)
    assert oven.loaded == 1


def test_a_count_is_no_timestamp(kiln):
    kiln.fire()
    time.sleep(0.1)  # expect: sleep-as-wait
    assert kiln.pots_created >= 3


def test_sleep_as_the_last_step_is_reported(kiln):
    kiln.fire()
    time.sleep(0.1)  # expect: sleep-as-wait
