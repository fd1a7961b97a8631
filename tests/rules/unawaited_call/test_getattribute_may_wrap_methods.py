import asyncio


class Conn:
    async def send(self): ...
class Blocking(Conn):
    def __getattribute__(self, name):
        method = super().__getattribute__(name)
        return lambda: asyncio.run(method())
def test_getattribute_may_wrap_methods():
    Blocking().send()
