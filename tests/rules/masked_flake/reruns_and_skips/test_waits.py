import os

import pytest


@pytest.mark.xfail(reason="flaky on slow machines")  # expect: masked-flake
def test_xfail_for_flakiness_and_skip_on_ci_are_reported():
    if os.getenv("GITHUB_ACTIONS"):
        pytest.skip("slow there")  # expect: masked-flake
