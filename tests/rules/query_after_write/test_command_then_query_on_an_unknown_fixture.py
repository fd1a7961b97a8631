
import pytest


@pytest.mark.asyncio
async def test_lagged_read(depot):
    await depot.update_parcel("p1", weight=3)
    rows = await depot.query("id:p1")  # expect: query-after-write
    assert rows[0].weight == 3
