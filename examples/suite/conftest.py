import pytest
from depot import Depot


@pytest.fixture
def depot():
    return Depot()
