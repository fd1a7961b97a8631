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
def test_a():
    with pytest.raises(ValueError):
        get("")
