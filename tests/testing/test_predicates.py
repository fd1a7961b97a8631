"""A result that is true only because some work has not run never passes."""

import asyncio
import gc
import io
import os
import re
import sqlite3
import sys
import threading
import warnings
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from unittest.mock import AsyncMock, MagicMock

import anyio
import pytest
from reactivex import of

from reactlint.testing import should, until


async def find(key="key"):
    return None


async def no_rows():
    for row in ():
        yield row


def compare_a_variable():
    row = find()
    return row is not None


def compare_in_a_helper():
    return compare_a_variable()


FORGOTTEN_AWAITS = {
    "is-not-none": lambda: find() is not None,
    "not-equal": lambda: find() != "queued",
    "equal": lambda: find() == "sent",
    "and": lambda: find() and True,
    "bool": lambda: bool(find()),
    "all": lambda: all(find(key) for key in "ab"),
    "len": lambda: len([find()]) == 1,
    "f-string": lambda: f"{find()}",
    "variable": compare_a_variable,
    "helper": compare_in_a_helper,
    "list": lambda: [find(key) for key in "ab"],
    "nested": lambda: {"rows": (1, find())},
    "dict-subclass": lambda: OrderedDict(row=find()),
    "async-mock": lambda: AsyncMock().find("key") is not None,
}
each_forgotten_await = pytest.mark.parametrize(
    "predicate", FORGOTTEN_AWAITS.values(), ids=FORGOTTEN_AWAITS
)


@each_forgotten_await
@pytest.mark.parametrize("action", ["default", "ignore", "error"])
def test_a_forgotten_await_fails_under_any_warning_filter(predicate, action):
    with warnings.catch_warnings():
        warnings.simplefilter(action)
        for _ in range(2):
            with pytest.raises(TypeError, match="never awaited"):
                until(predicate).wait()
        with pytest.raises(AssertionError, match="never awaited"):
            should(of(1)).match(lambda _: predicate()).wait()


@each_forgotten_await
@pytest.mark.anyio
async def test_a_forgotten_await_fails_in_any_step_of_an_async_predicate(predicate):
    async def before_a_wait():
        result = predicate()
        await anyio.sleep(0)
        return result

    async def after_a_wait():
        await anyio.sleep(0)
        return predicate()

    for variant in (predicate, before_a_wait, after_a_wait):
        with pytest.raises(TypeError, match="never awaited"):
            await until(variant)


@pytest.mark.asyncio
async def test_a_coroutine_that_the_predicate_hands_on_is_fine():
    tasks = await until(lambda: [asyncio.create_task(find())])
    assert await tasks[0] is None
    assert await until(lambda: asyncio.gather(find(), find())) == [None, None]


def test_a_coroutine_that_other_code_created_is_not_blamed_on_the_predicate():
    coroutines = [find()]
    assert until(lambda: coroutines).wait() is coroutines
    with pytest.warns(RuntimeWarning, match="never awaited"):
        assert until(lambda: coroutines.clear() or True).wait()


@pytest.mark.asyncio
async def test_a_coroutine_that_another_task_drops_is_not_blamed_on_the_predicate():
    async def careless():
        return find() is not None

    with pytest.warns(RuntimeWarning, match="never awaited"):
        assert await until(lambda: asyncio.create_task(careless()))
        gc.collect()


def test_other_warnings_and_the_interpreters_settings_are_kept():
    with pytest.warns(UserWarning, match="own"):
        before = warnings.showwarning, sys.get_coroutine_origin_tracking_depth()
        until(lambda: warnings.warn("own", stacklevel=1) or True).wait()
        assert (warnings.showwarning, sys.get_coroutine_origin_tracking_depth()) == before


def test_predicates_that_overlap_in_threads_keep_their_own_verdicts():
    entered, may_leave = threading.Event(), threading.Event()
    show_warning = warnings.showwarning

    def right():
        entered.set()
        return may_leave.wait(60)

    def wrong():
        may_leave.set()
        assert other_wait.result(60)
        return find() is not None  # reactlint: ignore[awaitable-as-condition]

    with ThreadPoolExecutor() as pool:
        other_wait = pool.submit(until(right).wait)
        assert entered.wait(60)
        with pytest.raises(TypeError, match="never awaited"):
            until(wrong).wait()
    assert warnings.showwarning is show_warning


class AsyncRows:
    def __aiter__(self):
        return self

    async def __anext__(self):
        raise StopAsyncIteration


ALWAYS_TRUE = {
    "generator": lambda: (row for row in ()),
    "filter": lambda: filter(None, []),
    "map": lambda: map(str, []),
    "zip": lambda: zip(),
    "reversed": lambda: reversed([]),
    "finditer": lambda: re.finditer("ready", ""),
    "async-generator": no_rows,
    "async-iterator": AsyncRows,
    "method": lambda: threading.Event().is_set,
    "built-in-method": lambda: [].copy,
}


@pytest.mark.parametrize("predicate", ALWAYS_TRUE.values(), ids=ALWAYS_TRUE)
def test_a_result_that_is_always_true_is_refused(predicate):
    with pytest.raises(TypeError, match="always true"):
        until(predicate).wait()
    with pytest.raises(AssertionError, match="always true"):
        should(of(1)).match(lambda _: predicate()).wait()


def test_listings_and_cursors_are_refused(tmp_path):
    with closing(sqlite3.connect(":memory:")) as database, os.scandir(tmp_path) as entries:
        rows = database.execute("select 1 where 0")
        for result in (tmp_path.glob("*.done"), tmp_path.iterdir(), entries, rows):
            with pytest.raises(TypeError, match="an iterator"):
                until(lambda result=result: result).wait()


@pytest.mark.asyncio
async def test_an_open_file_or_stream_and_a_mock_are_true_values():
    send, receive = anyio.create_memory_object_stream()
    with send, receive:
        for result in (io.StringIO(), asyncio.StreamReader(), receive, MagicMock()):
            assert await until(lambda result=result: result) is result
