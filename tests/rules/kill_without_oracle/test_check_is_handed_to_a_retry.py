"""A function that asserts is the oracle, also when a helper calls it."""

import subprocess


def test_proxy_comes_back(with_retries, client):
    def works():
        assert client.get("/").status == 200

    proxy = subprocess.Popen(["proxy"])
    proxy.terminate()
    with_retries(works, 5)
