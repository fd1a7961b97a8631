async def fetch(): ...
async def test_nonlocal_rebound():
    handler = fetch
    def swap():
        nonlocal handler
        handler = print
    swap()
    handler()
