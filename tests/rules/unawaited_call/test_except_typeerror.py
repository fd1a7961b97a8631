import pytest


async def fetch(key): ...
def test_a():
    try:
        fetch(1, 2)
    except TypeError:
        pass
    else:
        pytest.fail("took two")
