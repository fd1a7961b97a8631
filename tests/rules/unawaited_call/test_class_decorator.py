import asyncio
import inspect


def syncify(cls):
    for name, f in inspect.getmembers(cls, inspect.iscoroutinefunction):
        setattr(cls, name, lambda self, f=f: asyncio.run(f(self)))
    return cls
@syncify
class Conn:
    async def send(self): ...
def test_method_made_sync_by_a_class_decorator_is_left_alone():
    Conn().send()
