import pytest
from pottery import Kiln

pytest_plugins = ["tests.plugin"]


@pytest.fixture
def kiln():
    return Kiln()


@pytest.fixture(name="door")
def door_fixture(kiln):
    yield kiln.hatch


@pytest.fixture
async def built():
    return await Kiln.build()


@pytest.fixture
def make_kiln():
    async def make():
        return Kiln()
    return make
