import contextlib


class Conn:
    async def send(self): ...
async def test_async_callback_of_an_exit_stack_is_never_awaited():
    c = Conn()
    async with contextlib.AsyncExitStack() as stack:
        stack.callback(c.send)  # expect: test-never-runs|unawaited-call
