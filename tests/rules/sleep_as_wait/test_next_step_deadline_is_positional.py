"""`get(True, 5)` waits for up to five seconds by itself."""
import queue
import time


def test_reply_arrives(worker):
    replies = queue.Queue()
    worker.start(replies)
    time.sleep(0.1)
    assert replies.get(True, 5) == 1
