
import pytest


@pytest.mark.asyncio
async def test_should_method_of_an_unknown_stream_is_dropped(depot):
    depot.create_parcel("p1").should().emit()  # expect: unawaited-assertion
    depot.parcels.should().within(5).match(lambda rows: len(rows) == 1)  # expect: unawaited-assertion
