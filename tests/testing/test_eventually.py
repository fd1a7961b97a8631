import dataclasses
import itertools
import warnings

import pytest

from reactlint.testing import eventually


@pytest.mark.anyio
async def test_eventually_retries_until_the_assertion_holds(anyio_backend):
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


def test_pytest_raises_is_retried():
    divisors = [0, 1, 1]
    for attempt in eventually():
        with attempt, pytest.raises(ZeroDivisionError):
            1 / divisors.pop()
    assert divisors == []
    with pytest.raises(pytest.fail.Exception, match=r"(?s)DID NOT RAISE.*still failing"):
        for attempt in eventually(0.01):
            with attempt, pytest.raises(KeyError):
                pass


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pytest_warns_is_retried():
    messages = ["right", "wrong", None]
    for attempt in eventually():
        with attempt, pytest.warns(UserWarning, match="right"):
            if message := messages.pop():
                warnings.warn(message, stacklevel=1)
    assert messages == []


@pytest.mark.parametrize("outcome", [pytest.fail, pytest.skip, pytest.xfail])
def test_an_outcome_that_the_test_asks_for_is_not_retried(outcome):
    tries = itertools.count()
    with pytest.raises(outcome.Exception):
        for attempt in eventually():
            with attempt:
                next(tries)
                outcome("stop")
    assert next(tries) == 1


@pytest.mark.anyio
async def test_an_immutable_exception_is_retried_and_gets_its_note():
    @dataclasses.dataclass(frozen=True)
    class NotReadyError(Exception):
        pass

    with pytest.raises(NotReadyError, match="still failing"):
        async for attempt in eventually(0.01, ignoring=NotReadyError):
            with attempt:
                raise NotReadyError


def test_an_unused_attempt_and_an_endless_timeout_raise():
    with pytest.raises(RuntimeError, match="with attempt"):
        list(eventually())
    with pytest.raises(ValueError, match="finite"):
        eventually(timeout=float("inf"))
