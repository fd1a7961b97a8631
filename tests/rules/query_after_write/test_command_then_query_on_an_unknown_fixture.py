
import pytest


@pytest.mark.asyncio
async def test_query_after_an_update_may_miss_it(depot):
    await depot.update_parcel("p1", weight=3)
    rows = await depot.query("id:p1")  # expect: query-after-write
    assert rows[0].weight == 3
