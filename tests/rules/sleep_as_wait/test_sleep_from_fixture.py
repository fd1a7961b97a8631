import asyncio
import pytest


@pytest.fixture
def settle():
    async def _settle():
        await asyncio.sleep(0.2)  # may: sleep-as-wait
    return _settle
async def test_sleeping_function_from_a_fixture_is_reported_at_its_call(bus, inbox, settle):
    await bus.publish("x")
    await settle()  # expect: sleep-as-wait
    assert inbox.items == ["x"]
