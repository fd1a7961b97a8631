"""The work may write to a closure, an argument, or the owner of a bound method."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor


def stamp(parcel, into):
    into.append(parcel)


def test_thread_writes_to_its_argument():
    stamped = []
    threading.Thread(target=stamp, args=("p1", stamped)).start()
    assert len(stamped) == 1  # expect: missing-wait


def test_thread_writes_to_the_owner_of_a_bound_method():
    done = threading.Event()
    threading.Thread(target=done.set).start()
    assert done.is_set()  # expect: missing-wait


def test_thread_writes_to_a_nonlocal_variable():
    stamps = 0

    def work():
        nonlocal stamps
        stamps += 1

    threading.Thread(target=work).start()
    assert stamps == 1  # expect: missing-wait


def test_local_variable_of_the_work(office):
    stamps = office.stamps

    def work():
        stamps = []
        stamps.append("p1")

    threading.Thread(target=work).start()
    assert stamps == ["p0"]


def test_an_unknown_assertion_may_wait(office):
    stamped = []
    threading.Thread(target=stamp, args=("p1", stamped)).start()
    office.assert_idle()
    assert stamped == ["p1"]


def note_arrival(arrivals):
    arrivals.append("ferry")


async def note_departure(departures):
    departures.append("ferry")


def test_job_is_given_its_list():
    pool, seen = ThreadPoolExecutor(), []
    pool.submit(note_arrival, seen)
    assert seen == ["ferry"]  # expect: missing-wait


async def test_a_task_cannot_race_a_check_with_no_await_before_it():
    seen = []
    asyncio.create_task(note_departure(seen))
    assert seen == ["ferry"]
