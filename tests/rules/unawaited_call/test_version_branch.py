import sys


if sys.version_info >= (3, 8):
    def ping(): ...
else:
    async def ping(): ...
def test_version_branch():
    ping()
