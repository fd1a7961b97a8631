import contextlib


class Conn:
    async def send(self): ...
async def test_a():
    c = Conn()
    async with contextlib.AsyncExitStack() as stack:
        stack.callback(c.send)  # expect: test-never-runs|unawaited-call
