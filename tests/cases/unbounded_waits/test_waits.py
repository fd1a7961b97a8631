import asyncio
import os
import queue
import threading

import pytest


async def test_no_deadline():
    ready, inbox = asyncio.Event(), asyncio.Queue()
    await ready.wait()  # expect: unbounded-wait
    await inbox.get()  # expect: unbounded-wait
    await asyncio.wait_for(ready.wait(), 5)


def test_threads(work):
    inbox, thread = queue.Queue(), threading.Thread(target=work)
    inbox.get()  # expect: unbounded-wait
    inbox.get(timeout=5)
    thread.join()  # expect: unbounded-wait


@pytest.mark.timeout(5)
def test_marked():
    threading.Event().wait()


@pytest.mark.xfail(reason="flaky on slow machines")  # expect: masked-flake
def test_flaky():
    if os.getenv("GITHUB_ACTIONS"):
        pytest.skip("slow there")  # expect: masked-flake


async def test_counted(pump):
    count = 0
    async for reading in pump.readings():
        assert reading
        count += 1
    assert count
