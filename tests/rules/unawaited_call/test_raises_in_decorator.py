import functools
import pytest


def needs_key(fn):
    @functools.wraps(fn)
    def wrapper(key):
        if not key:
            raise ValueError
        return fn(key)
    return wrapper
@needs_key
async def get(key): ...
def test_raises_in_decorator():
    with pytest.raises(ValueError):
        get("")
