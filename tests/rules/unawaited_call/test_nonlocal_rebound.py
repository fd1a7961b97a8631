async def fetch(): ...
async def test_a():
    handler = fetch
    def swap():
        nonlocal handler
        handler = print
    swap()
    handler()
