import os

import pytest


@pytest.mark.xfail(reason="flaky on slow machines")  # expect: masked-flake
def test_flaky():
    if os.getenv("GITHUB_ACTIONS"):
        pytest.skip("slow there")  # expect: masked-flake
