import pytest


async def _get(key): ...
def _check(key):
    if not key:
        raise ValueError
def get(key):
    _check(key)
    return _get(key)
async def test_raises_eager_helper():
    with pytest.raises(ValueError):
        get("")
