import asyncio
import queue
import threading

import pytest


async def test_asyncio_event_and_queue_need_a_deadline():
    ready, inbox = asyncio.Event(), asyncio.Queue()
    await ready.wait()  # expect: unbounded-wait
    await inbox.get()  # expect: unbounded-wait
    await asyncio.wait_for(ready.wait(), 5)


def test_sync_queue_and_thread_join_need_a_deadline(work):
    inbox, thread = queue.Queue(), threading.Thread(target=work)
    inbox.get()  # expect: unbounded-wait
    inbox.get(timeout=5)
    thread.join()  # expect: unbounded-wait


@pytest.mark.timeout(5)
def test_timeout_mark_bounds_the_wait():
    threading.Event().wait()
