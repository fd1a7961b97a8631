import pytest
from pottery import Door


@pytest.fixture
def plugin_door():
    return Door()
