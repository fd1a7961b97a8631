import asyncio


class Spy:
    def __init__(self, inner):
        self._inner = inner
    def __getattr__(self, name):
        return getattr(self._inner, name)
async def test_sync_method_behind_a_forwarding_proxy_is_left_alone():
    q = Spy(asyncio.Queue())
    q.put_nowait(1)
    assert await q.get() == 1
