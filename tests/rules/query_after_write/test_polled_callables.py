"""A callable that a poll calls is read inside that poll. Taking a callable makes no poll."""

import functools
import time

import pytest
import tenacity
from pinecone import Pinecone
from waiting import wait

from reactlint.testing import eventually, until


@pytest.fixture
def songs():
    index = Pinecone().Index("songs")
    return index


def keep_trying(read, *, rounds=30):
    for _ in range(rounds):
        if answer := read():
            return answer
        time.sleep(1)
    raise TimeoutError


def patiently(read):
    return keep_trying(read=read)


def timed(read):
    return read()


def wait_once(read):
    return read()


@tenacity.retry(stop=tenacity.stop_after_delay(30))
def assert_arrived(index):
    assert index.fetch(ids=["s1"]).vectors


def test_read_in_a_polled_lambda_is_a_barrier(songs):
    songs.upsert(vectors=[])
    assert keep_trying(lambda: songs.fetch(ids=["s1"]).vectors)
    assert songs.fetch(ids=["s1"]).vectors


def test_stored_lambda_through_two_helpers(songs):
    songs.upsert(vectors=[])
    read = lambda: songs.fetch(ids=["s1"]).vectors
    patiently(read)
    assert songs.fetch(ids=["s1"]).vectors


def test_read_in_a_polled_nested_function_is_a_barrier(songs):
    def arrived():
        assert songs.fetch(ids=["s1"]).vectors
        return True

    songs.upsert(vectors=[])
    until(arrived).wait()
    assert songs.fetch(ids=["s1"]).vectors


def test_polled_bound_method_is_a_barrier(songs):
    songs.upsert(vectors=[])
    keep_trying(songs.describe_index_stats)
    assert songs.fetch(ids=["s1"]).vectors


def test_read_in_a_polled_partial_is_a_barrier(songs):
    songs.upsert(vectors=[])
    keep_trying(functools.partial(songs.fetch, ids=["s1"]))
    assert songs.fetch(ids=["s1"]).vectors


def test_library_that_is_named_as_a_poll(songs):
    songs.upsert(vectors=[])
    wait(lambda: songs.fetch(ids=["s1"]).vectors)
    assert songs.fetch(ids=["s1"]).vectors


def test_read_under_a_retrying_decorator_is_a_barrier(songs):
    songs.upsert(vectors=[])
    assert_arrived(songs)
    assert songs.fetch(ids=["s1"]).vectors


def test_read_inside_eventually_is_a_barrier(songs):
    songs.upsert(vectors=[])
    for attempt in eventually():
        with attempt:
            assert songs.fetch(ids=["s1"]).vectors
    assert songs.query(id="s1").matches


def test_first_try_before_the_loop(songs):
    songs.upsert(vectors=[])
    found, deadline = songs.fetch(ids=["s1"]), time.monotonic() + 30
    while not found.vectors:
        assert time.monotonic() < deadline, found
        time.sleep(1)
        found = songs.fetch(ids=["s1"])


def test_poll_through_the_code_under_test(songs, player):
    songs.upsert(vectors=[])
    until(lambda: player.knows("s1")).wait()
    assert songs.fetch(ids=["s1"]).vectors


def test_lambda_that_is_called_once_is_no_barrier(songs):
    songs.upsert(vectors=[])
    timed(lambda: songs.fetch(ids=["s1"]))
    assert songs.fetch(ids=["s1"]).vectors  # expect: query-after-write


def test_a_body_wins_over_its_name(songs):
    songs.upsert(vectors=[])
    assert wait_once(lambda: songs.fetch(ids=["s1"]).vectors)  # expect: query-after-write


def test_write_after_the_poll(songs):
    songs.upsert(vectors=[])
    keep_trying(lambda: songs.fetch(ids=["s1"]).vectors)
    songs.delete(ids=["s1"])
    assert not songs.fetch(ids=["s1"]).vectors  # expect: query-after-write


def test_poll_of_another_namespace(songs):
    songs.upsert(vectors=[], namespace="folk")
    keep_trying(lambda: songs.fetch(ids=["s1"], namespace="jazz").vectors)
    assert songs.fetch(ids=["s1"], namespace="folk").vectors  # expect: query-after-write
