import contextlib


class Conn:
    async def send(self): ...
async def test_exit_stack_callback():
    c = Conn()
    async with contextlib.AsyncExitStack() as stack:
        stack.callback(c.send)  # expect: test-never-runs|unawaited-call
