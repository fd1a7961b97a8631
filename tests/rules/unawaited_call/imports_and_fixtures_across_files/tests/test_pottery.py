import clay
import pytest
import thermo
from pottery import Kiln, Ledger, glaze, testing
from studio.tools import wheel


async def test_async_functions_are_found_through_imports():
    glaze.mix()  # expect: unawaited-call
    wheel.spin()  # expect: unawaited-call
    clay.knead()  # expect: unawaited-call
    thermo.measure()  # expect: unawaited-call


async def test_async_methods_are_found_through_members(kiln):
    kiln.hatch.open()  # expect: unawaited-call
    kiln.door.open()  # expect: unawaited-call
    kiln.spare.open()  # expect: unawaited-call
    kiln.vent.open()  # expect: unawaited-call
    kiln.lit().fire()  # expect: unawaited-call
    kiln.rack().top().open()  # expect: unawaited-call
    kiln.cool()
    async with kiln.opened() as hatch:
        hatch.open()  # expect: unawaited-call


async def test_async_methods_are_found_through_fixtures(door, built, make_kiln, plugin_door):
    door.open()  # expect: unawaited-call
    built.fire()  # expect: unawaited-call
    (await make_kiln()).fire()  # expect: unawaited-call
    plugin_door.open()  # expect: unawaited-call


@pytest.mark.parametrize("door", [open(__file__)])
async def test_parameter_hides_the_fixture(door):
    door.open()


class TestOverride:
    @pytest.fixture
    def kiln(self, kiln):
        return kiln.hatch

    async def test_nearest_fixture_wins(self, kiln):
        kiln.open()  # expect: unawaited-call


async def test_settings_name_the_assertions_sleeps_and_stores(kiln):
    testing.expect_hot(kiln)  # expect: unawaited-assertion
    await kiln.fire()
    await testing.pause(1)  # expect: sleep-as-wait
    assert kiln.hot
    ledger = Ledger()
    await ledger.save()
    assert await ledger.query()
