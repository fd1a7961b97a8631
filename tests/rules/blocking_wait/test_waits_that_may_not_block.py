import threading
import time


def settle(is_slow=False):
    if is_slow:
        time.sleep(1)  # may: sleep-as-wait


async def test_helper_sleeps_only_on_request(kiln):
    await kiln.fire()
    settle()
    assert kiln.hot


async def test_event_is_set_already(kiln):
    opened = threading.Event()
    opened.set()
    await kiln.guard(opened)
    assert opened.wait(1)
