import pytest


async def fetch(key): ...
def test_call_that_expects_a_type_error_is_left_alone():
    try:
        fetch(1, 2)
    except TypeError:
        pass
    else:
        pytest.fail("took two")
