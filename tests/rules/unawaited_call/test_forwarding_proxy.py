import asyncio


class Spy:
    def __init__(self, inner):
        self._inner = inner
    def __getattr__(self, name):
        return getattr(self._inner, name)
async def test_forwarding_proxy():
    q = Spy(asyncio.Queue())
    q.put_nowait(1)
    assert await q.get() == 1
