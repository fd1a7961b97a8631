"""Retries in a test that drives its event loop by hand."""

import asyncio
from contextlib import closing

import pytest

from reactlint.testing import consistently, eventually


@pytest.fixture
def loop():
    with closing(asyncio.new_event_loop()) as loop:
        yield loop


def test_the_loop_runs_between_attempts(loop):
    seen = []
    loop.call_later(0.01, seen.append, "hot")
    for turn in eventually().turns():
        with loop.run_until_complete(turn):
            assert seen == ["hot"]


def test_the_last_failure_is_raised(loop):
    with pytest.raises(AssertionError, match="cold") as failure:
        for turn in eventually(0.02).turns():
            with loop.run_until_complete(turn):
                raise AssertionError("cold")
    assert "still failing after 0.02 s" in failure.value.__notes__[0]


def test_a_window_sees_what_the_loop_does(loop):
    seen = []
    loop.call_later(0.01, seen.append, "crack")
    with pytest.raises(AssertionError, match="crack"):
        for turn in consistently(10).turns():
            with loop.run_until_complete(turn):
                assert seen == []


def test_each_turn_may_run_on_a_new_loop():
    for number, turn in enumerate(eventually().turns()):
        with asyncio.run(turn):
            assert number == 2
    assert number == 2


def test_a_turn_that_is_not_run_raises():
    with pytest.raises(RuntimeError, match="with attempt"):
        for turn in eventually().turns():
            turn.close()


def test_leaving_before_an_attempt_has_passed_fails(loop):
    def leave():
        for turn in eventually().turns():
            with loop.run_until_complete(turn):
                raise AssertionError("cold")
            break

    with pytest.raises(AssertionError, match="left before an attempt passed"):
        leave()
