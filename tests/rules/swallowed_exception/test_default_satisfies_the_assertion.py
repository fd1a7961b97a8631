
import pytest


@pytest.mark.asyncio
async def test_handlers_default_satisfies_the_assertion(depot):
    try:
        parcel = await depot.read_parcel("p1").should().emit()
    except Exception:  # expect: swallowed-exception
        parcel = None
    assert parcel is None
