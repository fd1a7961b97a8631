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
def test_decorator_that_raises_at_once_is_left_alone():
    with pytest.raises(ValueError):
        get("")
