import pytest


async def fetch(key): ...
def test_except_typeerror():
    try:
        fetch(1, 2)
    except TypeError:
        pass
    else:
        pytest.fail("took two")
