import os

import pytest


@pytest.mark.flaky(reruns=3)  # expect: masked-flake
def test_retried(pump):
    assert pump.on


@pytest.mark.skipif(os.environ.get("CI") == "true", reason="races")  # expect: masked-flake
def test_skipped_on_ci(pump):
    assert pump.on


@pytest.mark.skipif(os.name == "nt", reason="needs fork")
def test_skipped_by_platform(pump):
    assert pump.on


class TestEveryTestIsRetried:
    pytestmark = pytest.mark.flaky(reruns=3)  # expect: masked-flake
