"""Each of these tests passes, and each of them lies."""

import asyncio

import pytest
from reactivex import operators as ops

pytestmark = pytest.mark.asyncio


async def test_dispatch_takes_time(depot):
    depot.dispatch("p1")
    assert not depot.sent


async def test_parcel_is_sent(depot):
    await depot.dispatch("p1")
    await asyncio.sleep(0.5)
    assert depot.sent == ["p1"]


async def test_parcel_is_scanned(depot):
    await depot.dispatch("p1")
    assert await depot.scans.pipe(ops.first()) == "p1"


async def test_depot_starts_empty(depot):
    try:
        assert depot.sent == ["p0"]
    except AssertionError:
        print("unexpected parcels")
