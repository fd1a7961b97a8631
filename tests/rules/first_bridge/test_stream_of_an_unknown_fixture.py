
import pytest
from reactivex import operators as ops


@pytest.mark.asyncio
async def test_operators_reveal_a_bridge_on_an_unknown_fixture(depot):
    last = await depot.scans.pipe(ops.to_future())  # expect: to-future-bridge
    both = await depot.scans.pipe(ops.first(), ops.to_future())  # expect: to-future-bridge
    one = await depot.scans.pipe(ops.first())  # expect: first-bridge
    assert last == both == one


@pytest.mark.asyncio
async def test_awaited_should_chains_are_left_alone(depot):
    await depot.update_parcel("p1", weight=3).should().emit()
    parcel = await depot.read_parcel("p1").should().within(5).emit()
    assert parcel.weight == 3
    sent = depot.scans.should().match(lambda scan: scan.status == "sent")
    await depot.dispatch("p1")
    await sent
    await depot.alarms.should().not_emit(0.2)
