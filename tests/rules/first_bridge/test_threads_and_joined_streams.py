import asyncio

import reactivex
from reactivex import operators as ops
from reactivex.scheduler import NewThreadScheduler


async def test_source_is_made_on_another_thread():
    parcels = reactivex.from_iterable(["p1"], NewThreadScheduler())
    assert await parcels.pipe(ops.first()) == "p1"  # expect: first-bridge


async def test_joined_streams_are_finite():
    parcels = reactivex.of("p1").pipe(ops.flat_map(lambda parcel: reactivex.of(parcel, "label")))
    first = await parcels.pipe(ops.first())
    assert first == "p1"


async def test_joined_stream_is_live(depot):
    parcels = reactivex.empty().pipe(ops.merge(depot.scans))
    assert await parcels.pipe(ops.first()) == "p1"  # expect: first-bridge


async def test_chosen_item_has_a_deadline(depot):
    scans = reactivex.Subject()
    depot.connect(scans)

    async def sent():
        return await scans.pipe(ops.first(depot.is_sent))

    done, _ = await asyncio.wait([asyncio.create_task(sent())], timeout=5)
    assert done
