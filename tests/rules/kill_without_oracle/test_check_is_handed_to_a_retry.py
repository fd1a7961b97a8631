"""A function that asserts is the oracle, also when a helper calls it."""

import subprocess


def test_asserting_function_given_to_a_helper_is_an_oracle(with_retries, client):
    def works():
        assert client.get("/").status == 200

    proxy = subprocess.Popen(["proxy"])
    proxy.terminate()
    with_retries(works, 5)
