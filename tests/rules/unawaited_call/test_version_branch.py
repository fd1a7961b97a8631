import sys


if sys.version_info >= (3, 8):
    def ping(): ...
else:
    async def ping(): ...
def test_definition_for_this_python_version_is_sync():
    ping()
