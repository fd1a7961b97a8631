"""Ways of writing a wait that would check nothing."""

import gc
import queue
import sys
import time
from unittest.mock import AsyncMock, MagicMock

import anyio
import pytest
from reactivex import never

from reactlint.testing import consistently, eventually, should, until


@pytest.fixture(autouse=True)
def no_collector():
    """Switch the garbage collector off, because the failure must not depend on a collection."""
    gc.disable()
    yield
    gc.enable()


def break_after_a_failure(at):
    for number, attempt in enumerate(eventually()):
        with attempt:
            assert number < 0
        if number == at:
            break


def return_after_a_failure(at):
    for number, attempt in enumerate(eventually()):
        with attempt:
            assert number < 0
        if number == at:
            return number
    return None


def break_before_the_attempt(at):
    for number, attempt in enumerate(eventually()):
        if number == at:
            break
        with attempt:
            assert number < 0


def break_from_a_window(at):
    for number, attempt in enumerate(consistently(60)):
        with attempt:
            if number == at:
                break


def return_from_a_hold(at):
    for number, attempt in enumerate(eventually(hold=60)):
        with attempt:
            if number == at:
                return


@pytest.mark.parametrize("at", [0, 2])
@pytest.mark.parametrize(
    "leave",
    [
        break_after_a_failure,
        return_after_a_failure,
        break_before_the_attempt,
        break_from_a_window,
        return_from_a_hold,
    ],
)
def test_a_loop_that_is_left_early_fails(leave, at):
    with pytest.raises(AssertionError, match="the loop was left before"):
        leave(at)
    assert sys.getprofile() is None


@pytest.mark.anyio
@pytest.mark.parametrize("at", [0, 2])
async def test_an_async_loop_that_is_left_early_fails_after_its_cleanup(at):
    steps = []

    async def leave():
        async with anyio.create_task_group():
            async for attempt in eventually():
                with attempt:
                    assert steps == ["never"]
                if len(steps) == at:
                    break
                steps.append("retry")
        await anyio.sleep(0.001)  # reactlint: ignore[sleep-as-wait]
        steps.append("cleanup")

    with pytest.raises(AssertionError, match=r"left before an attempt passed.*never"):
        await leave()
    assert (steps[-1], sys.getprofile()) == ("cleanup", None)


def test_a_later_error_is_not_hidden():
    def leave():
        for attempt in eventually():
            with attempt:
                raise AssertionError
            raise KeyError("own")

    with pytest.raises(KeyError, match="own"):
        leave()
    assert sys.getprofile() is None


def test_a_profiler_is_left_in_place():
    def profiler(*_):
        pass

    sys.setprofile(profiler)
    try:
        with pytest.warns(RuntimeWarning, match="left before"):
            break_after_a_failure(0)
        assert sys.getprofile() is profiler
    finally:
        sys.setprofile(None)


def test_leaving_after_a_success_is_allowed():
    def third():
        for number, attempt in enumerate(eventually()):
            with attempt:
                assert number == 2
                return number
        return None

    assert third() == 2


def test_continue_is_refused_only_where_it_skips_the_assertions():
    for number, attempt in enumerate(eventually()):
        with attempt:
            for row in [0, 1]:
                if not row:
                    continue
                assert number == row
        continue
    with pytest.raises(RuntimeError, match="`continue`"):
        for attempt in eventually():
            with attempt:
                if number:
                    continue
                assert number < 0


def break_on_a_condition(seen):
    for attempt in eventually():
        with attempt:
            if seen:
                break


def return_on_a_condition_or_sleep(seen):
    for attempt in eventually():
        with attempt:
            assert seen is not None
            if seen:
                return
            time.sleep(0)


@pytest.mark.parametrize("poll", [break_on_a_condition, return_on_a_condition_or_sleep])
def test_an_exit_on_a_condition_that_nothing_asserts_is_refused(poll):
    with pytest.raises(RuntimeError, match="also passes when the condition is false"):
        poll([])


def test_an_exit_on_a_condition_is_allowed_if_the_attempt_fails_otherwise():
    rows = iter([None, None, "row"])

    def find_row():
        for attempt in eventually():
            with attempt:
                if row := next(rows):
                    return row
                raise AssertionError("no row yet")
        return None

    assert find_row() == "row"


def test_an_attempt_cannot_be_used_after_its_loop():
    for attempt in eventually():
        with attempt:
            pass
    with pytest.raises(RuntimeError, match="inside its loop"), attempt:
        raise AssertionError


UNFINISHED = {
    "should": lambda: should(never()),
    "within": lambda: should(never()).within(1),
    "until": lambda: until(bool),
    "eventually": eventually,
}


@pytest.mark.parametrize("make", [*UNFINISHED.values(), lambda: should(never()).emit()])
def test_a_wait_cannot_be_used_as_a_condition(make):
    with pytest.raises(TypeError, match="as a condition"):
        assert make()


def test_a_wait_that_is_dropped_fails():
    def drop_until():
        until(bool)  # reactlint: ignore[unawaited-assertion]

    def drop_window():
        consistently(1)  # reactlint: ignore[unawaited-assertion]

    def drop_terminal():
        return callable(should(never()).within(1).emit)

    for drop in (drop_until, drop_window, drop_terminal):
        with pytest.raises(RuntimeError, match="nothing was checked"):
            drop()


@pytest.mark.parametrize("make", UNFINISHED.values(), ids=UNFINISHED)
def test_a_wait_that_outlives_its_function_warns(make):
    kept = [(lambda: make())()]
    with pytest.warns(RuntimeWarning, match="nothing was checked"):
        (lambda: kept.clear())()


@pytest.mark.anyio
async def test_a_wait_that_would_stop_the_loop_is_refused():
    with pytest.raises(RuntimeError, match="async for"):
        list(consistently(1))
    with pytest.raises(RuntimeError, match="await"):
        until(lambda: True, hold=1).wait()
    with pytest.raises(RuntimeError, match="await"):
        should(queue.Queue()).not_emit(1).wait()
    with pytest.raises(RuntimeError, match="async with"), should(never()).not_emit(1):
        pass
    with pytest.raises(TypeError, match="awaitable"):
        until(AsyncMock()).wait()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: until(True), "takes a function"),
        (lambda: until(bool, hold=-1), "hold must be"),
        (lambda: until(bool, timeout=float("nan")), "timeout must be"),
        (lambda: eventually(bool), "use `until`"),
        (lambda: eventually(False), "timeout must be"),
        (lambda: eventually(ignoring=[KeyError]), "exception class"),
        (lambda: eventually(ignoring=BaseException), "cancellation"),
        (lambda: consistently(None), "window must be"),
        (lambda: should(MagicMock()), "a mock is not a stream"),
        (lambda: should(never()).error(KeyError()), "exception class"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
