import itertools

import pytest

from reactlint.testing import eventually


@pytest.mark.anyio
@pytest.mark.parametrize("anyio_backend", ["asyncio", "trio"])
async def test_it_retries_until_the_assertion_holds(anyio_backend):
    tries = itertools.count(1)
    async for attempt in eventually():
        with attempt:
            assert next(tries) == 3
    assert next(tries) == 4


def test_the_last_failure_is_raised_with_pytests_introspection():
    rows = [1]
    with pytest.raises(AssertionError, match=r"assert \[1\] == \[2\]") as raised:
        for attempt in eventually(timeout=0.02):
            with attempt:
                assert rows == [2]
    assert "still failing after 0.02 s" in raised.value.__notes__[0]


def test_other_errors_are_not_retried():
    tries = itertools.count()
    with pytest.raises(ZeroDivisionError):
        for attempt in eventually():
            with attempt:
                assert 1 / next(tries)
    assert next(tries) == 1


def test_misuse_is_loud():
    with pytest.raises(RuntimeError, match="with attempt"):
        list(eventually())
    with pytest.raises(ValueError, match="finite"):
        eventually(timeout=float("inf"))
