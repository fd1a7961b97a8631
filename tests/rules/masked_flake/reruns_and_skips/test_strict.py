import os

import pytest


@pytest.mark.flaky(reruns=3)  # expect: masked-flake
def test_rerun_mark_is_reported(pump):
    assert pump.on


@pytest.mark.skipif(os.environ.get("CI") == "true", reason="races")  # expect: masked-flake
def test_skip_on_ci_for_a_race_is_reported(pump):
    assert pump.on


@pytest.mark.skipif(os.name == "nt", reason="needs fork")
def test_skip_by_platform_is_left_alone(pump):
    assert pump.on


class TestEveryTestIsRetried:
    pytestmark = pytest.mark.flaky(reruns=3)  # expect: masked-flake
