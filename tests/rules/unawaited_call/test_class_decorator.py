import asyncio
import inspect


def syncify(cls):
    for name, f in inspect.getmembers(cls, inspect.iscoroutinefunction):
        setattr(cls, name, lambda self, f=f: asyncio.run(f(self)))
    return cls
@syncify
class Conn:
    async def send(self): ...
def test_class_decorator():
    Conn().send()
